"""Which account of this machine is at the other end of a loopback connection."""

import contextlib
import ipaddress
import os
import socket
import struct

import psutil
from starlette.requests import Request

from cluster_label.service.settings import is_loopback

Address = tuple[str, int]

# From Linux's sock_diag(7), by which `ss` finds a socket's owner.
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST = 4, 20, 1
_HEADER = struct.Struct("=IHHII")  # length, type, flags, sequence, port
_QUESTION = struct.Struct("=BBxxI2s2s16s16sIq")  # family, protocol, states, ports, hosts, interface, cookie
_ANSWER = struct.Struct("=xB62xII")  # state, uid, inode
_ALL_STATES, _NO_COOKIE, _LISTENING = 0xFFFFFFFF, -1, 10


def is_own_account(request: Request) -> bool:
    """Whether the caller is this process's account or root, either of which could read our files."""
    client, server = request.scope.get("client"), request.scope.get("server")
    # Servers take the client's address from these headers, so anyone could name another's connection.
    if not client or "x-forwarded-for" in request.headers or "forwarded" in request.headers:
        return False
    if client[0] == "testclient":  # Starlette's, which runs in this process
        return True
    if not (server and is_loopback(client[0]) and is_loopback(server[0])):
        return False
    ends = (client[0], client[1]), (server[0], server[1])
    try:
        return _owner_of(*ends) in (os.geteuid(), 0)
    except (OSError, AttributeError, ValueError):  # not Linux, or a sandbox without netlink
        return _is_held_by_own_process(*ends)


def _owner_of(client: Address, server: Address) -> int | None:
    hosts = [ipaddress.ip_address(host) for host, _ in (client, server)]
    family = socket.AF_INET if hosts[0].version == 4 else socket.AF_INET6
    ports = (port.to_bytes(2, "big") for _, port in (client, server))
    question = _QUESTION.pack(
        family, socket.IPPROTO_TCP, _ALL_STATES, *ports, *(host.packed for host in hosts), 0, _NO_COOKIE
    )
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        kernel.send(
            _HEADER.pack(_HEADER.size + len(question), _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST, 0, 0) + question
        )
        reply = kernel.recv(4096)
    if _HEADER.unpack_from(reply)[1] != _SOCK_DIAG_BY_FAMILY:
        raise OSError("The kernel did not find the connection.")
    state, uid, inode = _ANSWER.unpack_from(reply, _HEADER.size)
    # A socket that its process has closed has no inode, and is reported as root's whoever made it.
    return int(uid) if inode and state != _LISTENING else None


def _is_held_by_own_process(client: Address, server: Address) -> bool:
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.uids().effective == os.geteuid() and any(
                (tuple(held.laddr), tuple(held.raddr)) == (client, server)
                for held in process.net_connections("tcp")
            ):
                return True
    return False
