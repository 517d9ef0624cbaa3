package io.logmill.format.parquet;

import io.logmill.row.ColumnVector;
import org.apache.parquet.column.statistics.Statistics;

/** What depends on a column's type: its plain form, its dictionary, and the statistics of the open page. */
interface Values {
    /** Puts the dictionary ids of the first {@code count} rows into {@code ids}, from position {@code at}. */
    void lookUp(ColumnVector vector, int[] rows, int count, int[] ids, int at);

    void writePlain(ColumnVector vector, int[] rows, int count, PageBuffer out);

    /** The dictionary's entries in their plain form, in the order of their ids. */
    PageBuffer dictionary();

    int dictionaryCount();

    void copyEntry(int id, PageBuffer out);

    void dropDictionary();

    /** What the open page's {@code count} values would take in their plain form. */
    long plainBytes(int count);

    /** The length of the open page's text or binary values. */
    long textBytes();

    /** Returns the page's least and greatest value, and begins the next page. */
    Statistics<?> endPage();

    long memoryInBytes();
}
