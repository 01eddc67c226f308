package fsio

import (
	"path/filepath"
	"slices"
)

// keyFile holds pasted keys. It lives with the state and not with the
// settings, which people publish in their dotfiles.
type keyFile struct {
	Version int         `json:"version"`
	Keys    []storedKey `json:"keys"`
}

// storedKey is only ever sent to its address.
type storedKey struct {
	Model   string `json:"model"`
	Address string `json:"address"`
	Key     string `json:"key"`
}

func (p Places) keysPath() string { return filepath.Join(p.StateDir, "keys.json") }

func readKeys(path string) (keyFile, error) {
	keys := keyFile{Version: formatVersion}
	err := readState(path, &keys)
	return keys, err
}

// find prefers the model's own key to another's at the same address.
func (f keyFile) find(model, address string) (key string) {
	for _, k := range f.Keys {
		if k.Address == address && (key == "" || k.Model == model) {
			key = k.Key
		}
	}
	return key
}

func (p Places) storeKey(key storedKey) error {
	keys, err := readKeys(p.keysPath())
	if err != nil {
		return err
	}
	keys.Keys = append(slices.DeleteFunc(keys.Keys, func(k storedKey) bool { return k.Model == key.Model }), key)
	return writeState(p.keysPath(), keys)
}
