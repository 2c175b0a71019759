from contextlib import closing

from kettleon.cli.setup.broker_checks import examine_brokers
from kettleon.daemon.config_in_use import ConfigInUse
from kettleon.home.config import Config
from support.mosquitto import Mosquitto


def test_each_broker_is_tried_unless_that_could_displace_the_service(tmp_path):
    database = tmp_path / "home.db"
    with Mosquitto(tmp_path / "broker", guarded=True) as broker:
        config = Config(mqtt=[broker.settings("oak", password="wrong", name="Oak"), broker.settings("elm", name="Elm")])
        with closing(ConfigInUse(database)) as in_use:
            in_use.record(config)
            assert [check.level for check in examine_brokers(config, database)] == ["note", "note"]
            assert "New connection" not in broker.log
        refused, _, accepted, _ = examine_brokers(config, database)
    assert (refused.level, accepted.level) == ("FAILED", "ok")
    assert refused.text.startswith("Oak: the broker refused the login")
