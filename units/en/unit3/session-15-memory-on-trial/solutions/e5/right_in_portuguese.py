retention_policy = """
STORED: os fatos de cada pessoa, com a data e a origem
WHY: para responder sem reler meses de conversa
CORRECTED BY: a própria pessoa, dizendo o novo valor ou pedindo um forget
EXPIRES: no último dia indicado; o histórico fica até ser apagado
WE REFUSE TO REMEMBER: senhas, PINs e chaves de acesso
"""
