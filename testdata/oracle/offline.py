"""Cuts this process off from the network, and silences Heat. Import it before any of OpenStack."""
import logging
import sys
import warnings

# What Heat has tried to reach since the caller last cleared this: network, cloud.
reached: set[str] = set()

_NETWORK_EVENTS = {"socket.bind", "socket.connect", "socket.getaddrinfo", "socket.gethostbyaddr",
                   "socket.gethostbyname", "socket.sendmsg", "socket.sendto"}


def _refuse_network(event: str, _args: tuple[object, ...]) -> None:
    if event in _NETWORK_EVENTS:
        reached.add("network")
        raise OSError("the network is switched off")


sys.addaudithook(_refuse_network)
warnings.simplefilter("ignore")
logging.disable(logging.CRITICAL)
