// Where edges live between kernels, and how they are read.
//
// An edge has a near end (the node this round looks at) and a far end (its other node, or its
// index until that node is hashed). Each end divides into   line | fine | low   bits. A bucket's
// position implies 16 of those 64 bits, so that an entry is a 32-bit word and a 16-bit half:
//
//   bucket        position                 word                      half
//   cell          near line, far line      near offset | far byte    far 16 bits
//   fine bucket   near line, near fine     far end                   near low
//
// (offset = fine | low). The cells form a matrix. One side's rounds work on its rows, the other's
// on its columns, so a round can put survivors back where it took them from.
//
// A bucket fills from the front with whole packets, and from the back with loose entries. Writers
// only keep within it; where the two ends have run into each other, the reader leaves the overlap
// out and counts it as dropped. So a cycle may be lost, never invented.

#include "kernels/common/step.cl"

typedef struct Grid Grid;

typedef struct {
  u32 word;
  u32 half_word;
} Entry;

typedef struct {
  GLOBAL u32* words;
  GLOBAL u16* halves;
  u32 capacity;
} Bucket;

// A bucket to be read. Entries are numbered up to `size`, the packed ones first.
typedef struct {
  Bucket bucket;
  u32 packed;
  u32 size;
  u32 overflow;
} Source;

// An entry on its way to a bucket. Unchosen ones go through the motions too: that is cheaper than a
// branch.
typedef struct {
  Entry entry;
  u32 bin;
  bool chosen;
} Parcel;

// Four entries, as they are loaded.
typedef struct {
  u32 words[4];
  u32 halves[2];
} Quad;

// A cell keeps three bytes of each end, which is at least its offset. Storing cuts a half to size.
DEVICE Entry cell_entry(u32 near, u32 far) {
  const Entry entry = {pick_bytes(near, far, 0x2106), far};
  return entry;
}
DEVICE Entry turned(Entry cell) {
  const Entry entry = {pick_bytes(cell.word, cell.half_word, 0x0543), cell.word >> 8};
  return entry;
}
DEVICE u32 near_offset_of(Entry cell) { return offset_of(cell.word >> 8); }
DEVICE u32 far_bytes_of(Entry cell) { return pick_bytes(cell.half_word, cell.word, 0x4410); }
DEVICE u32 far_offset_of(Entry cell) { return offset_of(far_bytes_of(cell)); }

DEVICE Bucket bucket_at(const Arena arena, const Grid grid, u32 line, u32 column) {
  const u32 number = line * grid.line_stride + column * grid.column_stride - grid.origin;
  GLOBAL u32* const words = block_at(arena, grid.offset, number, grid.capacity * 6);
  const Bucket bucket = {words, (GLOBAL u16*)(words + grid.capacity), grid.capacity};
  return bucket;
}

DEVICE GLOBAL u32* count_at(const Arena arena, const Grid grid, u32 line, u32 column) {
  return arena.counts +
         (grid.counts + line * grid.count_line_stride + column * grid.count_column_stride);
}

DEVICE Source open_bucket(const Arena arena, const Grid grid, u32 line, u32 column) {
  GLOBAL const u32* const count = count_at(arena, grid, line, column);
  const u32 all_loose = grid.loose_counts > 0 ? count[grid.loose_counts] : 0;
  const u32 packed = min(count[0], grid.capacity), loose = min(all_loose, grid.capacity);
  const u32 intact = min(packed, (grid.capacity - loose) & ~3u);
  const u32 size = intact + min(loose, grid.capacity - packed);
  const Source source = {bucket_at(arena, grid, line, column), intact, size,
                         count[0] + all_loose - size};
  return source;
}

DEVICE void store_if(bool wanted, const Bucket bucket, u32 slot, Entry entry) {
  if (wanted) bucket.words[slot] = entry.word;
  if (wanted) bucket.halves[slot] = entry.half_word;
}

// Backwards quad by quad, and forwards within each, so that they load like the packed ones.
DEVICE u32 loose_slot(const Bucket bucket, u32 index) { return (bucket.capacity - 1 - index) ^ 3; }

DEVICE u32 slot_of(const Source source, u32 index) {
  return index < source.packed ? index : loose_slot(source.bucket, index - source.packed);
}

DEVICE Entry load_entry(const Source source, u32 index) {
  const u32 slot = slot_of(source, index);
  const Entry entry = {source.bucket.words[slot], source.bucket.halves[slot]};
  return entry;
}

// `slot` and `index` are multiples of 4. Entries past a source's size hold anything.
DEVICE void load_words_at(Quad* loaded, const Bucket bucket, u32 slot) {
  const uint4 words = *(GLOBAL uint4*)(bucket.words + slot);
  loaded->words[0] = words.x, loaded->words[1] = words.y;
  loaded->words[2] = words.z, loaded->words[3] = words.w;
}
DEVICE void load_halves_at(Quad* loaded, const Bucket bucket, u32 slot) {
  const uint2 halves = *(GLOBAL uint2*)(bucket.halves + slot);
  loaded->halves[0] = halves.x, loaded->halves[1] = halves.y;
}
DEVICE void load_halves(Quad* loaded, const Source source, u32 index) {
  if (index < source.size) load_halves_at(loaded, source.bucket, slot_of(source, index));
}
DEVICE void load_quad(Quad* loaded, const Source source, u32 index) {
  if (index >= source.size) return;
  load_halves_at(loaded, source.bucket, slot_of(source, index));
  load_words_at(loaded, source.bucket, slot_of(source, index));
}

DEVICE u32 half_in(const Quad* loaded, u32 i) {
  return loaded->halves[i / 2] >> i % 2 * 16 & 0xffff;
}
DEVICE Entry entry_in(const Quad* loaded, u32 i) {
  const Entry entry = {loaded->words[i], half_in(loaded, i)};
  return entry;
}
