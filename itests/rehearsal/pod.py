"""Does the kubelet's part for one pod of a rendered chart: lays out its secret, and prints its variables and probes for bash."""
import pathlib
import re
import shlex
import shutil
import sys

import yaml

manifest, name, secret, mounted = sys.argv[1:]
with open(manifest, encoding="utf-8") as file:
    pod = next(item for item in yaml.safe_load_all(file) if item["kind"] == "StatefulSet")["spec"]["template"]["spec"]
(container,) = pod["containers"]

for item in next(volume for volume in pod["volumes"] if volume["name"] == "keys")["secret"]["items"]:
    target = pathlib.Path(mounted, item["path"])
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(pathlib.Path(secret, item["key"]), target)

variables = {}
for variable in container["env"]:
    fields = {"metadata.name": name}
    value = variable.get("value") or fields[variable["valueFrom"]["fieldRef"]["fieldPath"]]
    variables[variable["name"]] = re.sub(r"\$\((\w+)\)", lambda found: variables[found[1]], value)
print("variables=(%s)" % shlex.join(f"{key}={value}" for key, value in variables.items()))

ports = {port["name"]: port["containerPort"] for port in container["ports"]}
probes = [container[kind + "Probe"]["httpGet"] for kind in ("startup", "liveness", "readiness")]
print("probes=(%s)" % shlex.join(f"{each['scheme']}://ADDRESS:{ports[each['port']]}{each['path']}" for each in probes))
print("user=%d" % pod["securityContext"]["runAsUser"])
