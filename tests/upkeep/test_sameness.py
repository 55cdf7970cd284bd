import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import screening
from tests.support.data import DATA, needs_data
from worklore.gate.upkeep.sameness import normal_form, same_groups

SAME = """
Invoices pass two checks. | invoices pass two checks | INVOICES PASS TWO CHECKS!
Send the PDF to Ana. | send a pdf to ana | Please send PDF to Ana | Send the PDF to Ana, please.
If it's late, don't pay. | If it is late do not pay | If it’s late — dont pay
We can't refund it | We cannot refund it | Well, um, we basically can not refund it.
They've left and won't return | They have left, and will not return.
It's been paid | It has been paid | You know, it has actually been paid.
Book a follow-up within 30 days | Book the follow up within 30 Days.
Mark it "urgent": today | Mark it urgent today
Add a 5% fee | Add 5% fee
I just want tea | I want tea
发票需要两次审核。 | 发票需要两次审核
"""
DIFFERENT = """
The fee is 1.5 | The fee is 15 | The fee is 1,5 | The fee is 1 5 | The fee is -1.5 | The fee is 1.5%
Add .5 | Add 5 | Add $5 | Add €5 | Add (5) | Add 5' | Add 5" | Add - 5 | Add 5+
Area 10² | Area 102
Limit 5 mW | Limit 5 MW
Limit 5 Mb | Limit 5 MB | Limit 5MB | Limit 5Mb
Ship to US | Ship to us
Ask IT | Ask it
Use Plan A | Use Plan | Use Plan B
use plan a first | use plan first
A few agree | Few agree | The few agree
Pay a third | Pay the third
Bill is late | The bill is late
It is approved | It is approved? | It is not approved | Is it approved
Ana pays Lee | Lee pays Ana
No, refunds are allowed | No refunds are allowed
Pay now. If late, call | Pay now if late. Call
Staff, who travel, get a card | Staff who travel get a card
Invite Ana, Maria | Invite Ana Maria
Just managers approve | Managers approve
It is not really needed | It is not needed
It went well | It went
We're late | Were late
She's paid | She is paid | She has paid
Re-sign it | Resign it
Use C++ | Use C | Use C#
Run `ls -a` | Run `ls -A` | Run `ls`
Set userId | Set userid | Set user_id
(red or blue) and big | red or (blue and big)
Die Maße | Die Masse
👍 | 👎 | ... | !
"""


@pytest.mark.parametrize("line", SAME.strip().splitlines())
def test_these_say_the_same(line):
    assert len({normal_form(text) for text in line.split(" | ")}) == 1


@pytest.mark.parametrize("line", DIFFERENT.strip().splitlines())
def test_these_could_differ(line):
    assert same_groups(line.split(" | ")) == []


def test_groups_keep_their_order():
    texts = ["Pay Ana.", "Call Lee", "Wait", "pay ana", "Please call Lee.", "PAY ANA"]
    assert same_groups(texts) == [[0, 3, 5], [1, 4]]


@given(st.text("aA the.,-'\"?`\n15"))
def test_no_digit_is_ever_lost_or_moved(text):
    assert [*filter(str.isdigit, normal_form(text))] == [*filter(str.isdigit, text)]


@needs_data
def test_public_pairs_that_differ_stay_apart():
    assert screening.equated(screening.paws_differing(DATA)) <= 1
    assert screening.equated(screening.semantoneg(DATA)) == 0
