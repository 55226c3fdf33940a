from glueckhaus_cam.web.app import create_base_app as create_shell

__all__ = ["create_shell"]
