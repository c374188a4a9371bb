"""The rows that time the default back end beside the serial one."""
