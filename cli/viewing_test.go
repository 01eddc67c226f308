package cli

import "testing"

func TestViewing(t *testing.T) { runScripts(t, "viewing", nil) }
