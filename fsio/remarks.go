package fsio

import (
	"slices"
	"strings"

	"skills-tui/agent"
)

// Remarks says what is wrong with a skill, naming together the agents that agree.
func (s Installed) Remarks(places Places) []string {
	var remarks, order []string
	if s.Problem != "" {
		remarks = append(remarks, "broken: "+s.Problem)
	}
	if s.Inside != "" {
		remarks = append(remarks, "inside the skill "+places.Short(s.Inside))
	}
	agents := map[string][]string{}
	for _, sighting := range s.Agents {
		remark := sighting.Trouble(places)
		switch v := sighting.Verdict; {
		case v.Status == agent.Skipped && v.Reason == s.Problem:
			remark = "skipped"
		case remark != "":
		case v.Status == agent.Altered:
			remark = "altered: " + v.Reason
		case sighting.Clash == BothListed:
			remark = "listed beside " + places.Short(sighting.Rival)
		default:
			continue
		}
		if !slices.Contains(order, remark) {
			order = append(order, remark)
		}
		agents[remark] = append(agents[remark], string(sighting.Agent))
	}
	for _, remark := range order {
		remarks = append(remarks, strings.Join(agents[remark], ", ")+": "+remark)
	}
	return remarks
}
