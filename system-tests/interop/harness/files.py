"""DataStore's objects, and their files over real HTTP."""

import ssl
import urllib.error
import urllib.request
from collections.abc import Mapping
from typing import Any

import anyio
from nintendo.nex import datastore

from harness.client import make

PUBLIC, FRIENDS, LISTED, PRIVATE, LISTED_FRIENDS = range(5)
NEEDS_COMPLETION = 0x40
EVERYTHING = 0xF
FORM_TYPE = "multipart/form-data; boundary=--------BOUNDARY--------"


def request(
    url: str, body: Any = None, headers: Mapping[str, str] | None = None, method: str | None = None, root: bytes = b""
) -> tuple[int, bytes]:
    """Returns the status and the body. `root` is the DER certificate to trust."""
    context = ssl.create_default_context(cadata=root) if root else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context))
    try:
        with opener.open(urllib.request.Request(url, body, dict(headers or {}), method=method), timeout=120) as reply:
            return reply.status, reply.read()
    except urllib.error.HTTPError as refusal:
        with refusal:
            return refusal.code, refusal.read()


def form(info: Any, contents: bytes, filename: str = '; filename="file"') -> list[bytes]:
    """Returns what stands before the file in an upload's body, the file, and what stands after it."""
    delimiter = "--" + FORM_TYPE.partition("=")[2]
    start = f'{delimiter}\r\nContent-Disposition: form-data; name="{{}}"{{}}\r\n\r\n'
    fields = "".join(f"{start.format(field.key, '')}{field.value}\r\n" for field in info.form)
    return [(fields + start.format("file", filename)).encode(), contents, f"\r\n{delimiter}--\r\n".encode()]


def send_now(info: Any, contents: bytes, filename: str = '; filename="file"') -> tuple[int, bytes]:
    parts = form(info, contents, filename)
    headers = {"Content-Type": FORM_TYPE, "Content-Length": str(sum(map(len, parts)))}
    return request(info.url, parts, headers, root=info.root_ca_cert)


async def send(info: Any, contents: bytes) -> int:
    """Posts a file with the form that the server gave, and returns the status."""
    return (await anyio.to_thread.run_sync(send_now, info, contents))[0]


async def fetch(info: Any) -> bytes:
    status, body = await anyio.to_thread.run_sync(lambda: request(info.url, root=info.root_ca_cert))
    assert (status, len(body)) == (200, info.size), (status, len(body), info.size, body[:200])
    return body


def permission(access: int, *recipients: int) -> Any:
    return make(datastore.DataStorePermission, permission=access, recipients=list(recipients))


def rating_slot(slot: int, **fields: int) -> Any:
    rules = datastore.DataStoreRatingInitParam()
    vars(rules).update(dict.fromkeys(vars(rules), 0) | fields)
    return make(datastore.DataStoreRatingInitParamWithSlot, slot=slot, param=rules)


def post_param(size: int = 0, kind: Any = datastore.DataStorePreparePostParam, **fields: Any) -> Any:
    param = make(kind, size=size, name="", data_type=1, meta_binary=b"", flag=NEEDS_COMPLETION, period=90, tags=[])
    vars(param).update({"permission": permission(PUBLIC), "rating_init_param": [], "extra_data": []} | fields)
    return param


def in_slot(slot: int, delete_last: bool = True) -> dict[str, Any]:
    param = make(datastore.DataStorePersistenceInitParam, persistence_id=slot, delete_last_object=delete_last)
    return {"persistence_init_param": param}


def change_param(data_id: int, mask: int, kind: Any = datastore.DataStoreChangeMetaParam, **fields: Any) -> Any:
    blank = {"name": "", "period": 0, "meta_binary": b"", "tags": [], "referred_count": 0, "data_type": 0, "status": 0}
    comparison = make(datastore.DataStoreChangeMetaCompareParam, comparison_flag=0, **blank)
    vars(comparison).update(fields.pop("compare", {}))
    param = make(kind, data_id=data_id, modifies_flag=mask, update_password=0)
    vars(param).update(blank | {"compare_param": comparison} | fields)
    return param


class Objects:
    """NintendoClients' DataStore client as `nex`, with the steps that a game takes together."""

    def __init__(self, client: Any, kind: Any = datastore.DataStoreClient) -> None:
        self.nex = kind(client)

    async def prepare(self, size: int, **fields: Any) -> Any:
        return await self.nex.prepare_post_object(post_param(size, **fields))

    async def complete(self, data_id: int, success: bool = True) -> None:
        await self.nex.complete_post_object(
            make(datastore.DataStoreCompletePostParam, data_id=data_id, success=success)
        )

    async def post(self, contents: bytes, **fields: Any) -> int:
        info = await self.prepare(len(contents), **fields)
        assert await send(info, contents) == 204
        await self.complete(info.data_id)
        return info.data_id

    async def prepare_update(self, data_id: int, size: int, password: int = 0) -> Any:
        param = make(datastore.DataStorePrepareUpdateParam, data_id=data_id, size=size, extra_data=[])
        param.update_password = password
        return await self.nex.prepare_update_object(param)

    async def complete_update(self, data_id: int, version: int, success: bool = True) -> None:
        param = make(datastore.DataStoreCompleteUpdateParam, data_id=data_id, version=version, success=success)
        await self.nex.complete_update_object(param)

    async def update(self, data_id: int, contents: bytes, password: int = 0) -> None:
        info = await self.prepare_update(data_id, len(contents), password)
        assert await send(info, contents) == 204
        await self.complete_update(data_id, info.version)

    async def get(self, data_id: int, password: int = 0) -> bytes:
        param = make(datastore.DataStorePrepareGetParam, data_id=data_id, access_password=password)
        return await fetch(await self.nex.prepare_get_object(param))

    async def meta(self, data_id: int, **fields: Any) -> Any:
        return await self.nex.get_meta(
            make(datastore.DataStoreGetMetaParam, data_id=data_id, result_option=EVERYTHING, **fields)
        )

    async def delete(self, data_id: int, password: int = 0) -> None:
        await self.nex.delete_object(make(datastore.DataStoreDeleteParam, data_id=data_id, update_password=password))

    async def search(self, **fields: Any) -> list[int]:
        found = await self.nex.search_object(make(datastore.DataStoreSearchParam, **fields))
        return [each.data_id for each in found.result]
