package provider

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Models lists the models that c's server offers, sorted. The list is only a
// convenience: other names may work, and a listing doesn't prove the key right.
func Models(ctx context.Context, c Config) ([]string, error) {
	preset, err := c.preset()
	switch {
	case err != nil:
		return nil, err
	case preset.RunsCommand():
		return nil, &Error{Kind: BadConfig, Message: "a command has no list of models", Advice: "Leave the model empty for the command's default, or type a name."}
	case preset.ID == azure:
		return nil, &Error{Kind: BadConfig, Message: "Azure OpenAI doesn't list deployments", Advice: "Type the name of your deployment as the model."}
	}
	s, err := newServer(c, preset)
	if err != nil {
		return nil, err
	}
	listed, err := s.list(ctx)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, model := range listed {
		name := model.Get("id").Str
		if preset.ID == gemini {
			name = strings.TrimPrefix(name, "models/")
		}
		if name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func (s *server) list(ctx context.Context) ([]gjson.Result, error) {
	const maxPages = 50
	u := s.base.JoinPath("models")
	if s.preset.ID == Ollama {
		u = s.nativeURL("").JoinPath("../v1/models")
	}
	var models []gjson.Result
	for range maxPages {
		page, err := s.lookUp(ctx, u, nil)
		if err != nil {
			return nil, err
		}
		data := page.Get("data")
		if page.IsArray() {
			data = page
		}
		if !data.Exists() {
			return nil, s.notAPI(page.Raw)
		}
		models = append(models, data.Array()...)
		if !page.Get("has_more").Bool() {
			break
		}
		query := u.Query()
		query.Set("after_id", page.Get("last_id").Str)
		u.RawQuery = query.Encode()
	}
	return models, nil
}

// listedContext returns the context that the server's list gives the model, or 0.
func (s *server) listedContext(ctx context.Context) int {
	models, _ := s.list(ctx) // the call itself will report a server that is down
	for _, model := range models {
		if len(models) == 1 || model.Get("id").Str == s.config.Model {
			return int(cmp.Or(model.Get("meta.n_ctx").Int(), model.Get("max_model_len").Int()))
		}
	}
	return 0
}
