package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	lt "assent/internal/audit/ledgertest"
	"assent/internal/evidence"
	"assent/internal/model/record"
	"assent/internal/model/spec"
	"assent/internal/rules/ingest"
)

func TestOneFeaturesScenarioNeverCountsForAnothers(t *testing.T) {
	names := map[string]string{"doors": "Locker doors", "doors-x": "Locker doors abroad"}
	const two = "doors doors-x"
	for _, row := range []struct {
		governing string
		cases     []string // class|name|outcome
		want      string
	}{
		{two, []string{"Locker doors|Right code|"}, "doors satisfies"},
		{two, []string{"abroad.Locker doors abroad|Right code|"}, "doors-x satisfies"},
		{two, []string{"Shop.LockerDoorsFeature|RightCode|", "Shop.LockerDoorsAbroadFeature|RightCode|<failure/>"}, "doors satisfies doors-x violates"},
		{two, []string{"tests.test_doors|test_right_code|"}, "doors satisfies"},
		{two, []string{"shop|TestLockerDoors/Right_code|"}, "doors satisfies"},
		{two, []string{"RunTest|Locker doors - Right code|"}, "doors satisfies"},
		{two, []string{"|Right code|"}, "warned"},
		{two, []string{"|Right code|<failure/>"}, "doors violates doors-x violates"},
		{"doors", []string{"|Right code|"}, "doors satisfies"},
		// The project also has refunds, which does not govern. Gates is no contract.
		{"doors", []string{"Refunds|Right code|"}, "warned"},
		{"doors", []string{"Gates|Right code|", "Locker doors|Right code|<skipped/>"}, "warned"},
	} {
		l, keys := lt.New(t), strings.Fields(row.governing)
		for _, key := range keys {
			feature, err := spec.Read([]byte("Feature: " + names[key] + "\nScenario: Right code\n  Given a code"))
			if err != nil {
				t.Fatal(err)
			}
			match := strings.Join(feature.Document.Obligations[0].Checks[0].Match, "', '")
			l.Agree(key, lt.Checked("right-code", "method: test, match: ['"+match+"']"))
			l.Contract(key).Definition(1).Title = names[key]
		}
		report := "<testsuite>"
		for _, c := range row.cases {
			parts := strings.Split(c, "|")
			report += fmt.Sprintf("<testcase classname=%q name=%q>%s</testcase>", parts[0], parts[1], parts[2])
		}
		file, err := evidence.Read(strings.NewReader(report + "</testsuite>"))
		if err != nil {
			t.Fatal(err)
		}
		read, err := ingest.Interpret(l.Submit(keys...).Records(), &record.Evidence{}, file, append(keys, "refunds")...)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, result := range read.Results {
			got = append(got, result.Contract, string(result.Verdict))
		}
		if strings.Contains(strings.Join(read.Warnings, ""), "no other feature has") {
			got = append(got, "warned")
		}
		if strings.Join(got, " ") != row.want {
			t.Errorf("%+v gives %q", row, got)
		}
	}
}

func TestAScenarioThatDidNotRunIsNotPassedByAFeatureThatIsNoContract(t *testing.T) {
	feature, err := spec.Read([]byte("Feature: Locker doors\nScenario: Right code\n  Given a code\nScenario: Wrong code\n  Given another"))
	if err != nil {
		t.Fatal(err)
	}
	var obligations []string
	for i, id := range []string{"right-code", "wrong-code"} {
		match := strings.Join(feature.Document.Obligations[i].Checks[0].Match, "', '")
		obligations = append(obligations, lt.Checked(id, "method: test, match: ['"+match+"']"))
	}
	l := lt.New(t)
	l.Agree("doors", obligations...)
	l.Contract("doors").Definition(1).Title = "Locker doors"
	for classes, want := range map[[2]string]int{{"Locker doors", "Locker doors"}: 2, {"Locker doors", "Gates"}: 1, {"test_doors", "test_codes"}: 2} {
		report := fmt.Sprintf(`<testsuite><testcase classname=%q name="Right code"/><testcase classname=%q name="Wrong code"/></testsuite>`, classes[0], classes[1])
		read, _, err := l.CI.Read(l.Submit("doors"), report)
		if err != nil {
			t.Fatal(err)
		}
		if len(read.Results) != want {
			t.Errorf("%q: got %+v, want %d results", classes, read.Results, want)
		}
	}
}
