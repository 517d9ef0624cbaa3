package io.logmill.config.lookup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import io.logmill.row.Bytes;
import io.logmill.row.Excerpt;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a CSV file, in a hash table by their keys. Strings in a map would take several times the file's size, so each row
 * is one byte array. The array holds the key and the cells in UTF-8, each followed by a byte that never occurs in UTF-8, and then
 * the row's line number.
 */
final class CsvTable implements LookupTable {
    private static final byte END = (byte) 0xFF;
    private static final long ROW_OVERHEAD_BYTES = 28;

    private final Map<String, Integer> columns;

    /** Half of the slots are free. */
    private final byte[] @Nullable [] slots;

    /** Throws {@link IOException} if a key is repeated. */
    CsvTable(Map<String, Integer> columns, List<byte[]> rows) throws IOException {
        this.columns = columns;
        this.slots = new byte[2 * rows.size() + 1][];
        for (byte[] row : rows) {
            int slot = slotOf(row, endOfCell(row, 0));
            byte[] earlier = slots[slot];
            if (earlier != null) {
                throw new IOException("the key " + Excerpt.quote(String.valueOf(cell(row, 0))) + " on line "
                        + lineOf(row) + " is also on line " + lineOf(earlier) + ". Keep one of the two.");
            }
            slots[slot] = row;
        }
    }

    static byte[] pack(String key, List<String> cells, int line) {
        ByteArrayOutputStream row = new ByteArrayOutputStream();
        for (String cell : Iterables.concat(List.of(key), cells)) {
            row.writeBytes(cell.getBytes(UTF_8));
            row.write(END);
        }
        row.writeBytes(Ints.toByteArray(line));
        return row.toByteArray();
    }

    /** The slot of the row with a key, or else the free one where that belongs. */
    private int slotOf(byte[] key, int length) {
        int slot = Math.floorMod(
                Hashing.farmHashFingerprint64().hashBytes(key, 0, length).asInt(), slots.length);
        for (byte[] row = slots[slot]; row != null; row = slots[slot]) {
            if (endOfCell(row, 0) == length && Bytes.areEqual(row, 0, key, 0, length)) {
                break;
            }
            slot = (slot + 1) % slots.length;
        }
        return slot;
    }

    private static int endOfCell(byte[] row, int start) {
        return Bytes.indexOf(row, start, row.length - Integer.BYTES, END);
    }

    private static int lineOf(byte[] row) {
        return ByteBuffer.wrap(row).getInt(row.length - Integer.BYTES);
    }

    /** Null if it is empty, or the row ends before it. */
    private static @Nullable String cell(byte[] row, int place) {
        int start = 0;
        int end = endOfCell(row, 0);
        for (int i = 0; i < place && end >= 0; i++) {
            start = end + 1;
            end = endOfCell(row, start);
        }
        return end <= start ? null : new String(row, start, end - start, UTF_8);
    }

    @Override
    public @Nullable String find(String key, String field) {
        int place = placeOf(field);
        byte[] text = key.getBytes(UTF_8);
        byte[] row = slots[slotOf(text, text.length)];
        return row == null ? null : cell(row, 1 + place);
    }

    @Override
    public long heapBytes() {
        return Stream.of(slots)
                .mapToLong(row -> row == null ? 0 : heapBytes(row))
                .sum();
    }

    static long heapBytes(byte[] row) {
        return ROW_OVERHEAD_BYTES + row.length;
    }

    @Override
    public void check(String field) {
        placeOf(field);
    }

    private int placeOf(String field) {
        Integer place = columns.get(field);
        if (place == null) {
            throw new IllegalArgumentException("the lookup has no column " + Excerpt.quote(field) + ", only "
                    + Excerpt.of(String.join(", ", columns.keySet()), 300));
        }
        return place;
    }
}
