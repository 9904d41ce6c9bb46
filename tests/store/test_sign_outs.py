from codeoptix_core.store.sign_outs import has_ended, sign_out


def test_signing_out_ends_every_sign_in_of_that_account_alone(store):
    sessions = [("ana", "laptop"), ("ana", "phone"), ("ben", "desk")]
    assert [has_ended(store, *each) for each in sessions] == [False, False, False]
    sign_out(store, "ana", "laptop")
    assert [has_ended(store, *each) for each in sessions] == [True, True, False]


def test_a_later_sign_in_works_and_an_ended_one_cannot_end_it(store):
    sign_out(store, "ana", "old")
    assert not has_ended(store, "ana", "new")
    sign_out(store, "ana", "old")
    assert (has_ended(store, "ana", "old"), has_ended(store, "ana", "new")) == (True, False)
