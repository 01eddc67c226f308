package provider_test

import (
	"strings"
	"testing"

	"skills-tui/provider"
)

func TestStreamShapes(t *testing.T) {
	hi, stop := delta(`"content":"hi"`), finish("stop")
	whole := outcome{text: "hi", finish: provider.Stop}
	with := func(change func(*outcome)) outcome {
		want := whole
		change(&want)
		return want
	}
	counted := with(func(o *outcome) { o.usage = provider.Usage{Input: 7, Output: 2} })
	thought := with(func(o *outcome) { o.reasoning = "hm" })
	const usage = `"usage":{"prompt_tokens":7,"completion_tokens":2}`
	early := func(kind provider.ErrorKind, says string) outcome { return outcome{text: "hi", kind: kind, says: says} }
	big := strings.Repeat("x", 1<<20)
	bigDelta := delta(`"content":"` + big + `"`)

	for name, c := range map[string]struct {
		reply canned
		want  outcome
	}{
		"comments and pings":        {stream(": OPENROUTER PROCESSING\n\n: keep-alive\n\nevent: ping\ndata: {}\n\ndata: ping\n\n" + events(hi, stop)), whole},
		"CRLF":                      {stream(strings.ReplaceAll(events(hi, stop, "[DONE]"), "\n", "\r\n")), whole},
		"empty events":              {stream("data:\n\ndata: \n\n" + events(hi, stop)), whole},
		"data over two lines":       {stream("data: {\"choices\":\ndata: [{\"delta\":{\"content\":\"hi\"}}]}\n\n" + events(stop)), whole},
		"no choices, null, unknown": {stream(events(`{"choices":[],"prompt_filter_results":[{}]}`, delta(`"content":null,"obfuscation":"zz"`), `{"choices":null}`, hi, stop)), whole},
		"null error":                {stream(events(`{"error":null,"choices":[{"delta":{"content":"hi"}}]}`, stop)), whole},
		"no last blank line":        {stream(events(hi) + "data: " + stop), whole},
		"finish repeated":           {stream(events(hi, stop, stop)), whole},
		"usage after the finish":    {stream(events(hi, stop, `{"choices":[],`+usage+`}`, "[DONE]")), counted},
		"usage on the finish":       {stream(events(hi, `{"choices":[{"finish_reason":"stop"}],`+usage+`}`)), counted},
		"usage first, then null":    {stream(events(`{`+usage+`}`, hi, `{"usage":null,"choices":[{"finish_reason":"stop"}]}`)), counted},
		"Groq's usage":              {stream(events(hi, stop, `{"x_groq":{`+usage+`}}`)), counted},
		"no usage":                  {stream(events(hi, stop)), with(func(o *outcome) { o.usage = provider.Usage{Input: 5, Output: 1, Estimated: true} })},
		"broken after the finish":   {canned{contentType: "text/event-stream", body: events(hi, stop), broken: true}, whole},
		"not streamed":              {canned{body: `{"choices":[{"message":{"content":"hi"},"finish_reason":"stop"}],` + usage + `}`}, counted},
		"stream of the wrong type":  {canned{contentType: "text/plain", body: events(hi, stop)}, whole},
		"content in parts":          {stream(events(delta(`"content":[{"type":"text","text":"hi"}]`), stop)), whole},
		"reasoning_content":         {stream(events(delta(`"reasoning_content":"hm"`), hi, stop)), thought},
		"reasoning twice over":      {stream(events(delta(`"reasoning":"hm","reasoning_details":[{"text":"hm"}]`), hi, stop)), thought},
		"reasoning_details":         {stream(events(delta(`"reasoning_details":[{"type":"reasoning.encrypted","data":"x"},{"text":"hm"}]`), hi, stop)), thought},
		"think never closed":        {stream(events(delta(`"content":"<think>hm"`), stop)), outcome{reasoning: "hm", kind: provider.Empty, says: "reasoning but no reply"}},
		"a line of 1 MiB":           {stream(events(bigDelta, stop)), outcome{text: big, finish: provider.Stop}},
		"a line of 33 MiB":          {stream("data: " + strings.Repeat(big, 33)), outcome{kind: provider.TooLarge, says: "2 MiB"}},
		"a runaway":                 {stream(events(bigDelta, bigDelta, hi, bigDelta, stop)), outcome{text: big + big + "hi", kind: provider.TooLarge, says: "2 MiB"}},
		"the key echoed":            {stream(events(delta(`"content":"a `+testKey[:9]+`"`), delta(`"content":"`+testKey[9:]+` test"`), stop)), outcome{text: "a [key] test", finish: provider.Stop}},

		"length":            {stream(events(hi, finish("length"), stop)), outcome{text: "hi", finish: provider.Length}},
		"length, no text":   {stream(events(finish("length"))), outcome{finish: provider.Length, kind: provider.Empty, says: "on reasoning"}},
		"stop, no text":     {stream(events(stop, "[DONE]")), outcome{kind: provider.Empty, says: "prompt fits"}},
		"nothing":           {stream(""), outcome{kind: provider.Broken, says: "before any text"}},
		"no finish":         {stream(events(hi, "[DONE]")), early(provider.Broken, "ended before")},
		"cut inside a line": {stream(events(hi) + `data: {"choi`), early(provider.Broken, "ended before")},
		"a damaged chunk":   {stream(events(hi, `{"choi`, hi, stop)), early(provider.BadReply, "damaged")},
		"content_filter":    {stream(events(hi, finish("content_filter"))), early(provider.Filtered, "content filter")},
		"DeepSeek's finish": {stream(events(hi, finish("insufficient_system_resource"))), early(provider.Broken, "(insufficient_system_resource)")},
		"aborted":           {stream(events(hi, finish("aborted"))), early(provider.Broken, "(aborted)")},
		"vLLM's repetition": {stream(events(hi, finish("repetition"))), early(provider.Broken, "(repetition)")},
		"finish error":      {stream(events(hi, finish("error"))), early(provider.Broken, "(error)")},
		"OpenRouter's error": {
			stream(events(hi, `{"error":{"code":502,"message":"upstream died"},"choices":[{"delta":{"content":""},"finish_reason":"error"}]}`)),
			early(provider.ServerFault, "failed (502): upstream died"),
		},
		"vLLM's error":      {stream(events(hi, `{"error":{"message":"engine dead"}}`, "[DONE]")), early(provider.ServerFault, "engine dead")},
		"a flat error":      {stream(events(hi, `{"object":"error","message":"engine dead"}`)), early(provider.ServerFault, "engine dead")},
		"Groq's error":      {stream(events(hi, `{"x_groq":{"error":"over capacity"},"choices":[{"finish_reason":"stop"}]}`)), early(provider.ServerFault, "over capacity")},
		"an error: line":    {stream(events(hi) + "error: {\"message\":\"slot lost\"}\n\n"), early(provider.ServerFault, "slot lost")},
		"LM Studio's event": {stream("event: error\ndata: {\"message\":\"greater than the context length\"}\n\n"), outcome{kind: provider.Overflow, says: "Context Length"}},
		"200 with an error": {canned{body: `{"error":"Unexpected endpoint or method."}`}, outcome{kind: provider.NotFound, says: "ends in /v1"}},
		"200 with HTML":     {canned{contentType: "text/html", body: "<html><style>p{}</style><p>Sign in</p></html>"}, outcome{kind: provider.BadReply, says: "isn't a model's reply: Sign in."}},
		"200 with JSON":     {canned{body: `{"status":"ok"}`}, outcome{kind: provider.BadReply, says: "base URL"}},
	} {
		t.Run(name, func(t *testing.T) { call(t, serve(t, c.reply).config(), hello()).check(t, c.want) })
	}
}

func TestErrorShapes(t *testing.T) {
	for name, c := range map[string]struct {
		status  int
		body    string
		kind    provider.ErrorKind
		says    string
		retries int
	}{
		"key echoed":        {401, `{"error":{"message":"Incorrect key ` + testKey + `\u001b[2J"}}`, provider.BadKey, "Incorrect key [key]^[[2J", 0},
		"key at the cut":    {401, strings.Repeat("x", 390) + testKey, provider.BadKey, "x[key]", 0},
		"Gemini's bad key":  {400, `[{"error":{"code":400,"message":"API key not valid.","status":"INVALID_ARGUMENT"}}]`, provider.BadKey, "API key not valid", 0},
		"Gemini's quota":    {429, `[{"error":{"code":429,"message":"Quota","status":"RESOURCE_EXHAUSTED"}}]`, provider.RateLimited, "Wait a little", 5},
		"no credit":         {402, `{"error":{"code":402,"message":"Insufficient credits"}}`, provider.NoCredit, "Add credit", 0},
		"spent quota":       {429, `{"error":{"message":"You exceeded your quota","code":"insufficient_quota"}}`, provider.NoCredit, "Add credit", 0},
		"forbidden":         {403, `{"message":"Region not allowed"}`, provider.BadKey, "denied access (403): Region not allowed", 0},
		"error as text":     {400, `{"error":"bad request"}`, provider.Rejected, "(400): bad request", 0},
		"overflow":          {400, `{"error":{"message":"Too long","code":"context_length_exceeded"}}`, provider.Overflow, "Send less material", 0},
		"vLLM's flat body":  {400, `{"object":"error","message":"This model's maximum context length is 4096","code":400}`, provider.Overflow, "--max-model-len", 0},
		"Groq's plan":       {413, `{"error":{"message":"Request too large","code":"rate_limit_exceeded"}}`, provider.Overflow, "Lower max_tokens", 0},
		"Azure's filter":    {400, `{"error":{"message":"Filtered","code":"content_filter"}}`, provider.Filtered, "Reword", 0},
		"no deployment":     {404, `{"error":{"code":"DeploymentNotFound","message":"No such resource"}}`, provider.NotFound, `has no model "m"`, 0},
		"no tools":          {400, `{"error":"m does not support tools"}`, provider.NoTools, "can't call tools", 0},
		"no route to tools": {404, `{"error":{"message":"No endpoints found that support tool use."}}`, provider.NoTools, "can't call tools", 0},
		"overloaded":        {529, `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`, provider.ServerFault, "(529): Overloaded", 2},
		"a proxy's page":    {502, "<html><h1>Bad &amp; Gateway</h1></html>", provider.ServerFault, "(502): Bad & Gateway", 2},
		"plain text":        {500, "oops\nagain", provider.ServerFault, "oops again", 2},
		"no body":           {408, "", provider.ServerFault, "failed (408). Try", 2},
		"a huge body":       {400, strings.Repeat("word ", 1<<20), provider.Rejected, "[cut]", 0},
	} {
		t.Run(name, func(t *testing.T) {
			rec := serve(t, canned{status: c.status, body: c.body, header: map[string]string{"Retry-After": "0"}})
			call(t, rec.config(), hello()).check(t, outcome{kind: c.kind, says: c.says, retries: make([]string, c.retries)})
			if len(rec.requests) != c.retries+1 {
				t.Errorf("%d requests", len(rec.requests))
			}
		})
	}
}

func TestToolCallShapes(t *testing.T) {
	calls := func(list string) string { return delta(`"tool_calls":[` + list + `]`) }
	const a, b = `"function":{"name":"read","arguments":"{\"path\":\"a\"}"}`, `"function":{"name":"read","arguments":"{\"path\":\"b\"}"}`
	both := outcome{finish: provider.Tools, calls: []string{`read{"path":"a"}`, `read{"path":"b"}`}}
	for name, c := range map[string]struct {
		chunks []string
		want   outcome
	}{
		"interleaved": {[]string{
			calls(`{"index":0,"id":"1","function":{"name":"read","arguments":"{\"pa"}}`), calls(`{"index":1,"id":"2","function":{"name":"read"}}`),
			calls(`{"index":1,"function":{"arguments":"{\"path\":\"b\"}"}},{"index":0,"function":{"arguments":"th\":\"a\"}"}}`), finish("tool_calls"),
		}, both},
		"several in a chunk":    {[]string{calls(`{` + a + `},{` + b + `}`), finish("tool_calls")}, both},
		"one index, two IDs":    {[]string{calls(`{"index":0,"id":"1",` + a + `}`), calls(`{"index":0,"id":"2",` + b + `}`), finish("stop")}, both},
		"neither index nor ID":  {[]string{calls(`{` + a + `}`), calls(`{` + b + `}`), finish("stop")}, both},
		"malformed arguments":   {[]string{calls(`{"function":{"name":"read","arguments":"{path:"}}`), finish("tool_calls")}, outcome{finish: provider.Tools, calls: []string{"read{path:"}}},
		"broken off in a call":  {[]string{calls(`{"function":{"name":"read","arguments":"{\"pa"}}`)}, outcome{kind: provider.Broken}},
		"a finish with no call": {[]string{finish("tool_calls")}, outcome{kind: provider.Broken}},
	} {
		t.Run(name, func(t *testing.T) {
			call(t, serve(t, stream(events(c.chunks...))).config(), withTool(hello())).check(t, c.want)
		})
	}
}

func TestAToolTurnGoesBackAsServersWantIt(t *testing.T) {
	rec := serve(t, stream(events(
		delta(`"reasoning_content":"hm","tool_calls":[{"function":{"name":"read","arguments":"{oops"},"extra_content":{"google":{"thought_signature":"sig"}}}]`),
		finish("tool_calls"),
	)), okay())
	req := withTool(hello())
	first := call(t, rec.config(), req).reply
	req.Messages = append(req.Messages, first.Message(), provider.Message{Role: provider.ToolResult, ToolCallID: first.ToolCalls[0].ID, Text: "Error"})
	call(t, rec.config(), req)
	got := rec.bodies[1].Get(`[messages.2.reasoning_content,messages.2.tool_calls.0.function.arguments,messages.2.tool_calls.0.extra_content.google.thought_signature,messages.2.tool_calls.0.id,messages.3.tool_call_id]`).Raw
	if want := `["hm","{}","sig","call_1_0","call_1_0"]`; got != want {
		t.Errorf("sent %s, want %s", got, want)
	}
}
