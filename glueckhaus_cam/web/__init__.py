"""The table display, the staff pages and the server behind them."""
