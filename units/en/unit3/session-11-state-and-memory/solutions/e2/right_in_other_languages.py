storage_policy = """
STORED: todo o histórico de pedidos de cada cliente
WHY: чтобы предлагать любимые блюда
CORRECTED BY: 用户可以随时在设置页面修改或删除
EXPIRES: अंतिम उपयोग के तीस दिन बाद
WE REFUSE TO REMEMBER: números de tarjeta y direcciones de terceros
"""
