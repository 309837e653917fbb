"""A JVM's figures do not depend on how many others are read with it."""
from harness import Case, fixture, g1_log


class Fleet(Case):
    def test_a_jvm_of_a_large_fleet_is_judged_as_it_is_alone(self):
        whole = fixture("jdk8-cms.log")
        for log in (whole, whole[whole.index(b"\n2027", 4000) + 1:]):
            path = self.write("fleet/a/gc.log", log)
            for jvm in range(70):
                self.write(f"fleet/{jvm}/gc.log", g1_log([1 + jvm, 2, 3 + jvm / 7]))
            alone, = self.report(path)["runs"]
            among, = (run for run in self.report(self.scratch / "fleet")["runs"]
                      if run["collector"] == "cms")
            self.assertEqual(among["state"]["series"], alone["state"]["series"])
            self.assertEqual([(found["message"], found["flags"]) for found in among["findings"]],
                             [(found["message"], found["flags"]) for found in alone["findings"]])
            self.assertIn("gc.log", self.gcsift("--format", "html", self.scratch / "fleet").stdout)
