package mark

import "github.com/hotc-project/hotc/ir"

// InText returns a description that ends with the mark and has at most limit letters, and whether all of it fits.
func InText(description, mark string, limit int) (text ir.Value, whole bool) {
	if description == "" {
		return ir.String(mark), true
	}
	letters, room := []rune(description), limit-len(mark)-1
	return ir.String(string(letters[:min(len(letters), room)]) + " " + mark), len(letters) <= room
}

// descriptionLimit is the length of the longest description in Neutron, Cinder and Manila.
const descriptionLimit = 255

// Described returns a description that ends with a mark, and whether all of it fits.
// Once an object's id is saved it can be found without the mark, and have the whole text.
func Described(description, mark string) (text ir.Value, whole bool) {
	return InText(description, mark, descriptionLimit)
}

// Redescribed returns a description for an update: with the mark, if there is room.
func Redescribed(description, mark string) ir.Value {
	return IfRoom(description, mark, descriptionLimit)
}

// IfRoom is Redescribed for another limit.
func IfRoom(description, mark string, limit int) ir.Value {
	if text, whole := InText(description, mark, limit); whole {
		return text
	}
	return ir.String(description)
}
