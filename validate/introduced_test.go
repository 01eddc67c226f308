package validate

import (
	"strings"
	"testing"

	"skills-tui/draft"
)

func TestShorteningWhatIsStillTooLongIntroducesNothing(t *testing.T) {
	findings := func(length int) []Finding {
		d, err := draft.FromSpec(draft.Spec{Name: "notes", Description: strings.Repeat("a", length), Body: "Write.\n"})
		if err != nil {
			t.Fatal(err)
		}
		return Check(d, Options{}).Findings
	}
	if added := Introduced(findings(1500), findings(1400)); len(added) != 0 {
		t.Errorf("shortening introduced %v", added)
	}
	if added := Introduced(findings(1000), findings(1400)); len(added) != 1 {
		t.Errorf("passing the limit introduced %v", added)
	}
}
