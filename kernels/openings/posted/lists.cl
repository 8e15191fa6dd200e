// Lists of edges, sorted by the line of their near node, in two bytes an edge.
//
// The edge indices are cut into pages, so that an entry need only tell an edge's place in its page.
// A run of pages is a segment, and each segment has a list for each line. Entries go in octets,
// which never span two pages: a page's last one is filled up by repeating its last entry.
//
// Each octet also has a tag of one byte. It first names the octet's page within the segment, and
// later has a bit for each entry that has died.
//
// The places of a line number the room of all its lists, one after another.

#include "kernels/common/step.cl"
#include "kernels/openings/posted/arguments.h"

#define PAGES (LINES * FINES)
#define PAGE_BITS LOW_BITS
#define PAGE_WORDS (1u << (PAGE_BITS - 5))

typedef struct Lists Lists;
typedef uint4 Octet;

// The lists of one line, from the start of the first.
typedef struct {
  GLOBAL Octet* octets;
  GLOBAL u8* tags;
} Line;

DEVICE Line line_at(const Arena arena, const Lists lists, u32 line) {
  GLOBAL Octet* const octets =
      (GLOBAL Octet*)block_at(arena, lists.offset, line - lists.first_line, 17 * lists.line_stride);
  const Line found = {octets + lists.lead, (GLOBAL u8*)(octets + lists.line_stride) + lists.lead};
  return found;
}

// For each line, how many octets its list has by the end of this page.
DEVICE GLOBAL u32* ends_of(const Arena arena, const Lists lists, u32 page) {
  return block_at(arena, lists.ends_offset, page, 4 * LINES);
}

DEVICE u32 end_page_of(const Lists lists, u32 segment) {
  return min((segment + 1) * lists.segment_pages, PAGES);
}

DEVICE u32 places_in(const Lists lists) { return lists.segments * lists.room; }
DEVICE u32 index_at(const Lists lists, u32 place) {
  return place / lists.room * lists.stride + place % lists.room;
}

// No list fills all its room, so some places of a line are empty.
DEVICE bool holds_octet(const Arena arena, const Lists lists, u32 line, u32 place) {
  const u32 segment = place / lists.room;
  const u32 size = ends_of(arena, lists, end_page_of(lists, segment) - 1)[line];
  return (segment < lists.segments) & (place % lists.room < size);
}

DEVICE u32 page_at(const Lists lists, u32 place, u32 tag) {
  return place / lists.room * lists.segment_pages + tag;
}

DEVICE u32 word_with(const Octet octet, u32 i) {
  return i < 2 ? octet.x : i < 4 ? octet.y : i < 6 ? octet.z : octet.w;
}
DEVICE u32 entry_of(const Octet octet, u32 i) { return word_with(octet, i) >> i % 2 * 16 & 0xffff; }

DEVICE u32 edge_of(const Octet octet, u32 i, u32 page) {
  if (PAGE_BITS == 16) return pick_bytes(word_with(octet, i), page, i % 2 ? 0x5432 : 0x5410);
  return page << PAGE_BITS | entry_of(octet, i);
}

// Whether the entry only repeats the one before it. For any page, edges differ if entries do.
DEVICE bool is_filler(const Octet octet, u32 i, u32 page) {
  return i > 0 && edge_of(octet, i, page) == edge_of(octet, i - 1, page);
}

// One page's share of a bitmap that has a bit for each edge.
DEVICE GLOBAL u32* bits_of(const Arena arena, u64 bitmap_offset, u32 page) {
  return block_at(arena, bitmap_offset, page, 4 * PAGE_WORDS);
}
