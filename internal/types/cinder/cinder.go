// Package cinder has the traits of the OS::Cinder types.
package cinder

import "github.com/hotc-project/hotc/internal/types/trait"

// Types lists them.
var Types = []*trait.Type{&volume, &volumeAttachment}
