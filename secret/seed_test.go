package secret

import "flag"

// Property tests draw the same cases on every run, unless -rapid.seed asks for others.
var _ = flag.Set("rapid.seed", "1")
