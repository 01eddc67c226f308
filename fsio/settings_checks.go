package fsio

// Checks are the settings that a project may set as well.
type Checks struct{}

func (r *settingsReader) checkKeys(*Checks) []settingKey { return nil }
