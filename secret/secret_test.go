package secret

import (
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Credentials are built at run time, so that no scanner finds one in the repository.
func generated(alphabet string, n int) string {
	r := rand.New(rand.NewPCG(uint64(n), 7))
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(b)
}

func mixed(n int) string {
	return generated("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", n)
}

func pem(edge string) string { return "-----" + edge + " RSA PRIVATE" + " KEY-----" }

type sample struct{ kind, before, value, after string }

func samples() []sample {
	return []sample{
		{"AWS access key", "id=", "AK" + "IA" + generated("ABCDEFGHJKLMNPQRSTUVWZ234567", 16), "\n"},
		{"AWS secret key", `aws_secret_access_key = "`, mixed(39) + "/", `"`},
		{"Azure storage key", "AccountName=a;AccountKey=", mixed(86) + "==", ";"},
		{"Google API key", "?key%3D", "AI" + "za" + mixed(35), "&"},
		{"GitHub token", `"line\n`, "gh" + "p_" + mixed(36), "."},
		{"GitHub token", "https://x-access-token:", "gh" + "s_" + mixed(36), "@github.com/a"},
		{"Anthropic API key", "密钥", "sk-" + "ant-api03-" + mixed(90), "。"},
		{"OpenAI API key", "'", "sk-" + "proj-" + mixed(60), "'"},
		{"OpenAI-style API key", "", "sk-" + mixed(48), ""},
		{"Slack token", "(", "xo" + "xb-4821937465-" + mixed(24), ")"},
		{"Stripe key", "`", "sk_" + "live_" + mixed(24), "`"},
		{"JSON web token", "Bearer ", "ey" + "J" + mixed(20) + ".ey" + "J" + mixed(30) + "." + mixed(43), ". Next"},
		{"password in a URL", "postgres://app:", "r7@" + mixed(9), "@db.internal:5432/app"},
		{"password in a URL", "amqp://app:", "Tr4" + "inPass92", "@mq"},
		{"private key", "key:\n", pem("BEGIN") + "\r\n" + mixed(64) + "\r\nAb==\r\n" + pem("END"), "\n"},
		{"private key", `{"k": "`, pem("BEGIN") + `\n` + mixed(64) + `\n` + pem("END"), `\n"}`},
		{"private key", "", pem("BEGIN") + "\n" + mixed(64) + "\n" + mixed(63), "\n\nThe paste ended early."},
	}
}

func TestFindGivesKindAndExactRange(t *testing.T) {
	for _, s := range samples() {
		text := s.before + s.value + s.after
		want := Match{s.kind, len(s.before), len(s.before) + len(s.value)}
		if got := Find(text); len(got) != 1 || got[0] != want {
			t.Errorf("Find(%q) = %v, want %v", text, got, want)
		}
		if got := Redact(text); got != s.before+"[redacted]"+s.after {
			t.Errorf("Redact(%q) = %q", text, got)
		}
	}
}

func TestFindIgnoresDocumentation(t *testing.T) {
	for _, text := range []string{
		"AK" + "IAIOSFODNN7EXAMPLE", "gh" + "p_" + strings.Repeat("x", 36), "gh" + "p_" + strings.Repeat("0", 36),
		"sk-" + "ant-api03-your-key-goes-here", "sk-" + "abcdefghijklmnopqrstuvwxyz123456", "sk-...",
		"sk-learn-model-selection-notes", "ta" + "sk-" + mixed(40), "ASIAPACIFICREGIONALOFFICES",
		"postgres://user:password@host/db", "postgres://postgres:postgres@localhost", "https://u:$TOKEN@host",
		"https://u:${TOKEN}@host", "http://localhost:8080/@me", "ssh://git@host:22/repo",
		pem("BEGIN") + "\n...\n" + pem("END"), "Look for " + pem("BEGIN") + " in the file.",
	} {
		if got := Find(text); len(got) > 0 {
			t.Errorf("Find(%q) = %v", text, got)
		}
	}
}

func TestMaskingIsWiderThanFinding(t *testing.T) {
	for text, want := range map[string]string{
		"DB_PASSWORD=" + "tr0ub4dor&3":        "DB_PASSWORD=[MASKED_SECRET_1]",
		"Authorization: Bearer " + mixed(30):  "Authorization: Bearer [MASKED_SECRET_1]",
		"mysql://root:" + "hunter@db":         "mysql://root:[MASKED_SECRET_1]@db",
		"token = base64.b64decode(raw)":       "token = base64.b64decode(raw)",
		"max_token: 100000000, secret: $NAME": "max_token: 100000000, secret: $NAME",
	} {
		if got := new(Masker).Hide(text); got != want {
			t.Errorf("Hide(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestHideThenRestoreChangesNothing(t *testing.T) {
	pieces := []string{"[MASKED_SECRET_1]", "masked secret 2", `\`, "[", "]", "\n", "text", "token="}
	for _, s := range samples() {
		pieces = append(pieces, " "+s.before+s.value+s.after+" ", `\`+s.value+" ")
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		var m Masker
		hidden := m.Hide(text)
		if left := Find(hidden); len(left) > 0 {
			t.Fatalf("%q still holds %v", hidden, left)
		}
		if got := m.Restore(hidden); got != text {
			t.Fatalf("got %q back from %q", got, hidden)
		}
	})
}

func TestRestoreBringsBackOnlyWhatWasHidden(t *testing.T) {
	own, material := "gh"+"p_"+mixed(36), "gh"+"p_"+mixed(37)
	var m Masker
	if got := m.Hide(own) + m.Withhold(material+" "+own); got != "[MASKED_SECRET_1][MASKED_SECRET_2] [MASKED_SECRET_1]" || m.Count() != 2 {
		t.Fatalf("masked %d as %q", m.Count(), got)
	}
	got := m.Restore(`masked-secret-1 \[MASKED\_SECRET\_1\] [MASKED_SECRET_2] [MASKED_SECRET_12]`)
	if got != own+" "+own+" [MASKED_SECRET_2] [MASKED_SECRET_12]" || Tokens(got) != 2 {
		t.Errorf("restored %q", got)
	}
}

func BenchmarkFind(b *testing.B) {
	text := strings.Repeat("Run the skill's script, then ask https://host/docs whether the high score shows.\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Find(text)
	}
}
