"""Every job, by name."""

from functools import partial

from sie.services import bank, events, mirroring, news, rollout, state_vectors, watching, webhooks
from sie.services.critic import Critic
from sie.services.engine import Engine
from sie.storage.jobs import Handler

CRITIC_JOB = "hear_answers"


def handlers(engine: Engine) -> dict[str, Handler]:
    return {
        state_vectors.JOB: partial(state_vectors.refresh, engine),
        events.MAIL_JOB: partial(events.mail, engine),
        webhooks.JOB: partial(webhooks.deliver, engine),
        mirroring.JOB: mirroring.Mirror(engine),
        rollout.BACKFILL_JOB: partial(rollout.backfill, engine),
        CRITIC_JOB: Critic(engine),
        bank.JOB: partial(bank.file, engine),
        news.JOB: partial(news.check_document, engine),
        watching.DATES_JOB: partial(watching.check_dates, engine),
    }
