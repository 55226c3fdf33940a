"""The steps that calibrate a table, apart from the terminal and the pages that show them."""
