// Command skills-tui takes you from an idea to an Agent Skill that every coding agent loads.
package main

import (
	"os"

	"skills-tui/cli"
)

func main() { os.Exit(cli.Main()) }
