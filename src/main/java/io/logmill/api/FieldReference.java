package io.logmill.api;

/**
 * The field that a column asks for.
 *
 * @param name the column's {@code from}, or else its own name
 * @param position the column's place among the columns that read fields, counted from 1; 0 if the column has a {@code from}
 * @param isText whether the column is a string or a varchar
 */
public record FieldReference(String name, int position, boolean isText, Use use) {
    /** What the field is read for. A parser gives an array or a map as JSON text. */
    public enum Use {
        SCALAR,
        ARRAY,
        MAP,
        /** The pipeline's filter reads the field. That does not remove the field from the {@link #REST} map. */
        FILTER,
        /** The field is a map of all keys that no other column reads. A plug-in is never asked for this field. */
        REST
    }

    public FieldReference(String name, int position, boolean isText) {
        this(name, position, isText, Use.SCALAR);
    }

    public boolean isCollection() {
        return use != Use.SCALAR && use != Use.FILTER;
    }

    /** Returns the column's {@code from} as a field number, or -1 if it is not a number. */
    public int number() {
        return position == 0 && name.matches("\\d{1,6}") ? Integer.parseInt(name) : -1;
    }
}
