package io.logmill.sink.iceberg;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * Makes the library put a tag into the names of the manifests and manifest lists that it writes, so that Logmill can recognise
 * its own orphans.
 */
record TaggedOperations(TableOperations table, String tag) implements TableOperations {
    @Override
    public String metadataFileLocation(String name) {
        return table.metadataFileLocation(name.replaceFirst("(-m\\d+)?\\.avro$", "-" + tag + "$0"));
    }

    @Override
    public TableOperations temp(TableMetadata uncommitted) {
        return new TaggedOperations(table.temp(uncommitted), tag);
    }

    @Override
    public TableMetadata current() {
        return table.current();
    }

    @Override
    public TableMetadata refresh() {
        return table.refresh();
    }

    @Override
    public void commit(TableMetadata base, TableMetadata metadata) {
        table.commit(base, metadata);
    }

    @Override
    public FileIO io() {
        return table.io();
    }

    @Override
    public LocationProvider locationProvider() {
        return table.locationProvider();
    }
}
