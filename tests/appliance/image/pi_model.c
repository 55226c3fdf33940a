// SPDX-License-Identifier: MIT
// Gives an x86 guest the link /proc/device-tree, where programs read which Raspberry Pi they are on.
#include <linux/module.h>
#include <linux/proc_fs.h>

static int __init pi_model_init(void)
{
	return proc_symlink("device-tree", NULL, "/usr/lib/device-tree") ? 0 : -ENOMEM;
}

module_init(pi_model_init);
MODULE_DESCRIPTION("A stand-in for a Raspberry Pi's device tree");
MODULE_LICENSE("Dual MIT/GPL");
