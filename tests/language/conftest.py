"""Model-written sentences on three subjects, four to a subject, in several languages."""

import pytest

_TEXTS = {
    "en": """The parcel has not arrived yet|My parcel arrived a week late|Where is the parcel that I
        ordered?|The courier lost my parcel|I have forgotten my password|The password does not work
        any more|How do I change my password?|My password was blocked at login|The invoice is too
        high|Please send me the invoice again|There is a wrong amount on the invoice|I have paid the
        invoice twice""",
    "de": """Das Paket ist noch nicht angekommen|Mein Paket kam eine Woche zu spät|Wo bleiben die
        Pakete, die ich bestellt habe?|Der Bote hat mein Paket verloren|Ich habe mein Passwort
        vergessen|Das Passwort funktioniert nicht mehr|Wie kann ich mein Passwort ändern?|Mein
        Passwort wurde bei der Anmeldung gesperrt|Die Rechnung ist zu hoch|Bitte schicken Sie mir
        die Rechnung noch einmal|Auf der Rechnung steht ein falscher Betrag|Ich habe die Rechnungen
        doppelt bezahlt""",
    "es": """El paquete todavía no ha llegado|Mi paquete llegó con una semana de retraso|¿Dónde está
        el paquete que pedí?|El mensajero perdió mi paquete|He olvidado la contraseña de mi
        cuenta|La contraseña ya no funciona|¿Cómo puedo cambiar la contraseña?|Bloquearon mi
        contraseña al entrar|Mi tarjeta de crédito fue rechazada|Me cobraron dos veces en la tarjeta
        de crédito|Perdí la tarjeta de crédito|Quiero cancelar mi tarjeta de crédito""",
    "ru": """Посылка до сих пор не пришла|Моя посылка опоздала на неделю|Где посылка, которую я
        заказал?|Курьер потерял мою посылку|Я забыл свой пароль|Пароль больше не работает|Как мне
        сменить пароль?|Мой пароль заблокировали при входе|Верните мне деньги за заказ|Деньги
        списали два раза|Когда вернутся деньги на карту?|С меня взяли лишние деньги""",
    "zh": """包裹到现在还没有送到|我的包裹晚了一个星期|我订的包裹在哪里？|快递员把我的包裹弄丢了|我忘记了密码|密码不能用了|怎么修改我的密码？|登录的时候密码被锁定了|发票的金额太高了|请再给我寄一次发票|发票上的金额不对|这张发票我付了两次""",  # noqa: E501
}


@pytest.fixture(scope="session")
def said():
    return {code: " ".join(texts.split()).split("|") for code, texts in _TEXTS.items()}
