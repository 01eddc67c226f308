package fsio

import (
	"path"
	"strings"
)

// Private says what kind of secret a file or folder usually holds, judging by
// its name, or "" if none.
func Private(name string) string {
	name = strings.ToLower(name)
	switch path.Ext(name) {
	case ".example", ".sample", ".template", ".dist", ".pub":
		return ""
	case ".env":
		return "environment file"
	case ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx":
		return "key file"
	case ".tfstate":
		return "credentials file"
	}
	switch name {
	case ".envrc", ".dev.vars":
		return "environment file"
	case ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", ".credentials.json", "credentials.json", "credentials":
		return "credentials file"
	case ".ssh", ".gnupg", ".aws", ".kube":
		return "credentials folder"
	}
	if strings.HasPrefix(name, ".env.") || strings.HasPrefix(name, ".env-") || strings.HasPrefix(name, ".env_") || name == ".env~" {
		return "environment file"
	}
	for _, key := range []string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"} {
		if strings.HasPrefix(name, key) {
			return "key file"
		}
	}
	return ""
}
