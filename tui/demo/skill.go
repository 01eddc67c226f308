// Package demo is an example skill and a stand-in model that knows it, for the
// screens' tests and pictures. The model recites these texts; it writes nothing.
package demo

import "strings"

// The example, as it goes from an idea to a tested skill.
const (
	Idea = "Write a blameless incident review from our on-call timeline and chat logs. " +
		"Work out how long detection and recovery took, and give every action an owner."
	Name        = "incident-review"
	Description = "Writes a blameless incident review from a timeline and chat logs. Use when the user asks for an incident review."
	// Better is the description that the model proposes in a search.
	Better = "Writes a blameless incident review from a timeline and chat logs. Use when the user asks for a postmortem, the causes of an outage or the lessons of downtime."
	// Note is a request for changes.
	Note = "ask about gaps, and drop the date"

	Body = `# Incident review

Review incident $0. Name systems and decisions, never people.

## Steps

1. Read the timeline and chat logs that the user names.
2. Run ` + "`python3 scripts/durations.py TIMELINE`" + ` for the time to detect and to recover.
3. Rate the incident with [the severity table](references/severity.md).
4. List every contributing cause, not only the trigger.
5. Check that each action has one owner and a due date.

Use the paging policy in force as of March 2026.
`
	Script = `"""Usage: python3 scripts/durations.py TIMELINE. Needs only the standard library."""
import csv
import sys
from datetime import datetime

with open(sys.argv[1], newline="") as timeline:
    at = {row["event"]: datetime.fromisoformat(row["time"]) for row in csv.DictReader(timeline)}
print("to detect:", at["detected"] - at["began"])
print("to recover:", at["resolved"] - at["began"])
`
	Severities = `# Severity

| Level | Means |
|---|---|
| 1 | Most users can't work, or data is lost |
| 2 | A main feature is down |
| 3 | There is a way around it |
`
	// Draft is the reply to the idea.
	Draft = "=== name ===\n" + Name + "\n=== description ===\n" + Description + "\n=== argument-hint ===\n[incident]\n=== file: SKILL.md ===\n" + Body +
		"=== file: scripts/durations.py ===\n" + Script + "=== file: references/severity.md ===\n" + Severities + "=== end ===\n"

	// Queries has six that should trigger, of which Description gets two, and six that shouldn't.
	Queries = `[
  {"query": "write up yesterday's incident for the team", "should_trigger": true},
  {"query": "turn this timeline into something I can circulate", "should_trigger": true},
  {"query": "I owe a postmortem on the checkout failure", "should_trigger": true},
  {"query": "what were the causes of Tuesday's outage?", "should_trigger": true},
  {"query": "lessons from last night's downtime, please", "should_trigger": true},
  {"query": "start a postmortem doc from oncall.csv", "should_trigger": true},
  {"query": "the site is down right now, help me roll back", "should_trigger": false},
  {"query": "draft the changelog for version 2.4", "should_trigger": false},
  {"query": "set up an alert for disk usage", "should_trigger": false},
  {"query": "who is on call next week?", "should_trigger": false},
  {"query": "find the slow query in these logs", "should_trigger": false},
  {"query": "post a status page update", "should_trigger": false}
]
`
	// Cases has an assertion that the skill helps with, one that fails either way, and one that can't be judged.
	Cases = `{"evals": [{"prompt": "Review incident 412", "assertions": ["Gives each action an owner", "States the severity", "Writes review.pdf"]}]}
`
)

// revised is the reply to any request for changes.
func revised() string {
	body := strings.NewReplacer(
		"that the user names.\n", "that the user names. Ask about any gap of more than ten minutes.\n",
		"Use the paging policy in force as of March 2026.\n", "Mark anything that the logs don't show as unconfirmed.\n",
	).Replace(Body)
	return "=== file: SKILL.md ===\n" + body + "=== end ===\n"
}
