"""Hosting GuanDan bots that speak the websocket protocol of the NJUPT (南京邮电大学) competition."""
