package io.logmill.row;

/** A named, typed column. A required one is never NULL. */
public record Column(String name, DataType type, boolean required) {}
