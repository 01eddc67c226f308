package secret

// A format is a credential that announces itself with a prefix.
type format struct {
	kind, prefix string
	// extra lists what may follow the prefix besides letters and digits.
	extra string
	// least and most bound the length after the prefix; most is 0 where there is no bound.
	least, most int
	// fits is a further test of what follows the prefix, for prefixes that ordinary words share.
	fits func(rest string) bool
}

// formats lists a longer prefix before a shorter one that it starts with.
func formats() []format {
	var all []format
	add := func(f format, prefixes ...string) {
		for _, f.prefix = range prefixes {
			all = append(all, f)
		}
	}
	add(format{kind: "AWS access key", least: 16, most: 16, fits: upperCase}, "AKIA", "ASIA")
	add(format{kind: "Google API key", extra: "-_", least: 35, most: 35}, "AIza")
	add(format{kind: "Google OAuth secret", extra: "-_", least: 24}, "GOCSPX-")
	add(format{kind: "Google OAuth token", extra: "-_", least: 30}, "ya29.")
	add(format{kind: "DigitalOcean token", least: 64}, "dop_v1_", "doo_v1_", "dor_v1_")
	add(format{kind: "Databricks token", least: 32, most: 32, fits: hexadecimal}, "dapi")
	add(format{kind: "Vault token", extra: "-_", least: 24, fits: notWords}, "hvs.")
	add(format{kind: "GitHub token", least: 30}, "ghp_", "gho_", "ghu_", "ghs_", "ghr_")
	add(format{kind: "GitHub token", extra: "_", least: 36}, "github_pat_")
	add(format{kind: "GitLab token", extra: "-_", least: 20}, "glpat-", "glrt-", "gldt-")
	add(format{kind: "Anthropic API key", extra: "-_", least: 20}, "sk-ant-")
	add(format{kind: "OpenRouter API key", extra: "-", least: 32}, "sk-or-")
	add(format{kind: "OpenAI API key", extra: "-_", least: 20}, "sk-proj-", "sk-svcacct-", "sk-admin-")
	add(format{kind: "OpenAI-style API key", extra: "-_", least: 20, fits: notWords}, "sk-")
	add(format{kind: "Groq API key", least: 40}, "gsk_")
	add(format{kind: "xAI API key", least: 40}, "xai-")
	add(format{kind: "Perplexity API key", least: 40}, "pplx-")
	add(format{kind: "Hugging Face token", least: 30}, "hf_")
	add(format{kind: "Slack token", extra: "-", least: 20}, "xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-1-")
	add(format{kind: "Slack webhook", extra: "/", least: 40}, "hooks.slack.com/services/")
	add(format{kind: "Discord webhook", extra: "/-_", least: 60}, "discord.com/api/webhooks/")
	add(format{kind: "Stripe key", least: 20}, "sk_live_", "rk_live_", "sk_test_", "rk_test_")
	add(format{kind: "Stripe webhook secret", least: 24}, "whsec_")
	add(format{kind: "Shopify token", least: 32}, "shpat_", "shpss_", "shpca_")
	add(format{kind: "SendGrid API key", extra: "-_.", least: 60, fits: notWords}, "SG.")
	add(format{kind: "npm token", least: 36}, "npm_")
	add(format{kind: "PyPI token", extra: "-_", least: 50}, "pypi-AgE")
	add(format{kind: "Docker Hub token", extra: "-_", least: 24}, "dckr_pat_")
	add(format{kind: "Linear API key", least: 40}, "lin_api_")
	add(format{kind: "Notion token", least: 40}, "ntn_")
	add(format{kind: "Atlassian token", extra: "-_=", least: 100}, "ATATT3")
	add(format{kind: "age secret key", least: 58}, "AGE-SECRET-KEY-1")
	add(format{kind: "JSON web token", extra: "-_.", least: 40, fits: signedClaims}, "eyJ")
	return all
}
