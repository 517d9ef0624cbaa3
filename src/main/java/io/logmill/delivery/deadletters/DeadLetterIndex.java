package io.logmill.delivery.deadletters;

import java.util.List;
import java.util.Set;

/**
 * Says which letters lie where in a large file, so that a page of the list is found without reading all of it.
 *
 * @param size the size of the indexed file; if the file's size differs, someone has edited it and the index is invalid
 */
record DeadLetterIndex(long size, List<Block> blocks) {
    static final int FORMAT = 1;

    /** A file with no more letters than this has no index. */
    static final int BLOCK_LETTERS = 1_000;

    /** The letters in a range of bytes, with the first and last of their ids in the order of the list. */
    record Block(long start, long end, String first, String last, Set<String> reasons) {
        DeadLetterId firstId() {
            return DeadLetterId.parse(first);
        }

        DeadLetterId lastId() {
            return DeadLetterId.parse(last);
        }
    }
}
