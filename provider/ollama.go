package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"
)

// Ollama's OpenAI endpoint cuts a long prompt in silence, from its start, and
// can't be given a context. Its native API can, and refuses what doesn't fit.

const (
	// replyRoom is the context kept for the reply when no output limit is set.
	replyRoom = 6000
	// Contexts double from this, since each new size makes Ollama load the model again.
	firstContext = 4096
)

func (s *server) nativeURL(endpoint string) *url.URL {
	root := *s.base
	root.Path = strings.TrimSuffix(strings.TrimSuffix(root.Path, "/v1"), "/api")
	return root.JoinPath("api", endpoint)
}

// contextFor returns a context that holds a prompt and its reply.
func (d *dialect) contextFor(prompt int) int {
	size := firstContext
	for size < prompt+cmp.Or(d.limit, replyRoom) {
		size *= 2
	}
	return size
}

func (s *server) sendNative(ctx context.Context, req Request, d *dialect) (*http.Response, error) {
	if d.context == 0 {
		d.context = s.loadedContext(ctx)
	}
	d.context = max(d.context, d.contextFor(promptTokens(req)*5/4))
	post, err := s.request(ctx, s.nativeURL("chat"), s.nativeBody(req, d))
	if err != nil {
		return nil, err
	}
	return s.Do(post)
}

// lacksNative reports whether err means that only the OpenAI endpoint is passed on, as by a proxy.
func (s *server) lacksNative(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	guessed := s.preset.ID != Ollama // so the other endpoint has just taken this request
	return ok && (failure.Advice == addressAdvice || guessed && (failure.Kind == BadKey || failure.Kind == Rejected))
}

func (s *server) nativeBody(req Request, d *dialect) any {
	type object = map[string]any
	var messages, tools []object
	if req.System != "" {
		messages = append(messages, object{"role": "system", "content": req.System})
	}
	toolNames := map[string]string{}
	for _, m := range req.Messages {
		message := object{"role": cmp.Or(m.Role, User), "content": m.Text}
		var calls []object
		for _, call := range m.ToolCalls {
			toolNames[call.ID] = call.Name
			calls = append(calls, object{"id": call.ID, "function": object{"name": call.Name, "arguments": argumentsObject(call)}})
		}
		if calls != nil {
			message["tool_calls"] = calls
		}
		if m.Role == ToolResult {
			message["tool_call_id"], message["tool_name"] = m.ToolCallID, toolNames[m.ToolCallID]
		}
		messages = append(messages, message)
	}
	for _, tool := range req.Tools {
		tools = append(tools, object{"type": "function", "function": object{"name": tool.Name, "description": tool.Description, "parameters": tool.Parameters}})
	}
	options := object{"num_ctx": d.context}
	if d.limit > 0 {
		options["num_predict"] = d.limit
	}
	if d.temperature != nil {
		options["temperature"] = *d.temperature
	}
	body := object{"model": s.config.Model, "messages": messages, "stream": true, "truncate": false, "shift": false, "options": options}
	if tools != nil {
		body["tools"] = tools
	}
	return body
}

func takeNative(chunk gjson.Result, d *dialect, got *collector) {
	message := chunk.Get("message")
	got.addReasoning(message.Get("thinking").Str)
	got.addText(message.Get("content").Str)
	takeCalls(message, got)
	if chunk.Get("done").Bool() {
		got.reason = chunk.Get("done_reason").Str
		got.usage = Usage{Input: int(chunk.Get("prompt_eval_count").Int()), Output: int(chunk.Get("eval_count").Int())}
		if got.reason == "length" { // leave more room for the next try
			d.context = max(d.context, d.contextFor(got.usage.Total()))
		}
	}
}

// loadedContext returns the context that the model is running with, or 0.
// Keeping it, where it is large enough, saves loading the model again.
func (s *server) loadedContext(ctx context.Context) int {
	running, _ := s.lookUp(ctx, s.nativeURL("ps"), nil) // only a saving, so a failure doesn't matter
	for _, model := range running.Get("models").Array() {
		if name := model.Get("name").Str; name == s.config.Model || name == s.config.Model+":latest" {
			return int(model.Get("context_length").Int())
		}
	}
	return 0
}

// growContext doubles the context after an overflow, unless that can't help.
func (s *server) growContext(ctx context.Context, req Request, d *dialect, failure *Error) string {
	shown, _ := s.lookUp(ctx, s.nativeURL("show"), map[string]string{"model": s.config.Model}) // the prompt's size is a bound too
	limit := int(shown.Get(`model_info.*\.context_length`).Int())
	failure.Advice = smallerPromptAdvice
	if limit > 0 && d.context >= limit {
		failure.Message = fmt.Sprintf("the prompt doesn't fit the %d tokens of context that %q has at most", limit, s.config.Model)
		return ""
	}
	if d.context >= d.contextFor(promptBytes(req)) { // no tokenizer spends more than a token on a byte
		return ""
	}
	d.context *= 2
	return fmt.Sprintf("The prompt didn't fit. Trying again with a context of %d tokens.", min(d.context, cmp.Or(limit, d.context)))
}
