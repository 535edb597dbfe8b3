RENAME = "mutation ($id: ID!, $name: String) { updateUser(userId: $id, name: $name) { name role } }"


async def test_the_first_admin_can_take_their_real_name(admin):
    me = await admin.query("{ me { id } }")

    renamed = await admin.query(RENAME, id=me["id"], name=" Dana (fictional) ")
    blank = await admin.error(RENAME, id=me["id"], name=" ")

    assert renamed == {"name": "Dana (fictional)", "role": "ADMIN"}
    assert blank.code == "BAD_USER_INPUT"
