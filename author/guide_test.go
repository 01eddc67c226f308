package author

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skills-tui/validate"
)

// Each reply in testdata/ideas was written by a model that followed the prompt for the request beside it.
// They show that the guide and the checks agree, not how well any model writes.
func TestFollowingTheGuidePassesTheChecks(t *testing.T) {
	requests, _ := filepath.Glob("testdata/ideas/*.json")
	if len(requests) == 0 {
		t.Fatal("no ideas in testdata")
	}
	for _, path := range requests {
		var r Request
		data, _ := os.ReadFile(path)
		reply, err := os.ReadFile(strings.TrimSuffix(path, ".json") + ".reply")
		if err != nil || json.Unmarshal(data, &r) != nil {
			t.Fatalf("%s: %v", path, err)
		}
		result := mustRun(t, Job{Model: script(say(string(reply)), say(end)), Request: r})
		for _, f := range append(result.Findings, result.Problems...) {
			// A field or a command that the idea asked for may be flagged as not portable.
			if f.Severity == validate.Error || BehaviourOf(result.Draft) == (Behaviour{Invoker: Both}) {
				t.Errorf("%s: %s %s: %s", path, f.Severity, f.Rule, f.Text())
			}
		}
	}
}
