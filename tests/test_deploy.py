"""deploy/, as far as it can be checked with no container engine and no cluster."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from hallucibot_gateway.server import DRAIN_SECONDS

DEPLOY = Path(__file__).parents[1] / "deploy"
CONFIG = DEPLOY / "config/hallucibot.yaml"
SECRETS = dict.fromkeys(("UPSTREAM_KEY", "TEAM_KEY", "ADMIN_KEY", "POSTGRES_PASSWORD"), "s3cret")


def output_of(name, *arguments):
    if not shutil.which(name):
        pytest.skip(f"needs {name}")
    return subprocess.check_output([name, *arguments], env=os.environ | SECRETS, text=True)


def test_the_manifests_fit_the_schemas_of_kubernetes_and_each_other():
    import kubernetes_validate

    built = YAML(typ="safe").load_all(output_of("kustomize", "build", DEPLOY))
    kinds = {resource["kind"]: resource for resource in built}
    for resource in kinds.values():
        kubernetes_validate.validate(resource, "1.34", strict=True)
    template = kinds["StatefulSet"]["spec"]["template"]
    assert kinds["Service"]["spec"]["selector"] == template["metadata"]["labels"]
    assert template["spec"]["terminationGracePeriodSeconds"] > DRAIN_SECONDS + 10
    assert kinds["ConfigMap"]["data"]["hallucibot.yaml"] == CONFIG.read_text()
    assert kinds["HorizontalPodAutoscaler"]["spec"]["scaleTargetRef"]["kind"] == "StatefulSet"
    (claim,) = kinds["StatefulSet"]["spec"]["volumeClaimTemplates"]
    assert {*kinds["StatefulSet"]["spec"]["persistentVolumeClaimRetentionPolicy"].values()} == {
        "Retain"
    }
    (container,) = template["spec"]["containers"]
    assert {"name": claim["metadata"]["name"], "mountPath": "/data"} in container["volumeMounts"]

    monitor = YAML(typ="safe").load(DEPLOY / "kubernetes/monitor.yaml")["spec"]
    (endpoint,) = monitor["podMetricsEndpoints"]
    key = endpoint["authorization"]["credentials"]
    assert monitor["selector"]["matchLabels"] == template["metadata"]["labels"]
    assert endpoint["port"] == container["ports"][0]["name"]
    assert key["name"] == container["envFrom"][0]["secretRef"]["name"]
    assert f"admin_key: ${{{key['key']}}}" in CONFIG.read_text()


def test_the_alert_rules_pass_their_own_tests():
    assert "SUCCESS" in output_of("promtool", "check", "rules", DEPLOY / "alerts.yml")
    assert "SUCCESS" in output_of("promtool", "test", "rules", DEPLOY / "alerts.test.yml")


def test_the_alert_rules_read_only_metrics_that_exist_from_the_start(start):
    named = re.findall(r"(?<![:\w])hallucibot_\w+", (DEPLOY / "alerts.yml").read_text())
    assert named and {*named} <= {*re.findall(r"^\w+", start().metrics(), re.M)}


def test_compose_gives_the_config_its_variables_and_nginx_its_replicas():
    resolved = output_of("docker-compose", "-f", DEPLOY / "compose.yaml", "config", "--format=json")
    services = json.loads(resolved)["services"]
    replicas = re.findall(r"server (\S+):8080", (DEPLOY / "nginx.conf").read_text())
    needed = set(re.findall(r"\$\{(\w+)\}", CONFIG.read_text()))
    assert len(replicas) == 2
    assert all(needed <= services[name]["environment"].keys() for name in replicas)
    (job,) = YAML(typ="safe").load(DEPLOY / "prometheus.yml")["scrape_configs"]
    assert job["static_configs"][0]["targets"] == [f"{name}:8080" for name in replicas]
