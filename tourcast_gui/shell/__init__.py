"""The application, its window and menus, and the frame around the features."""
