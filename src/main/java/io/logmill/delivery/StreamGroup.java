package io.logmill.delivery;

import com.google.common.collect.ImmutableList;
import java.util.Locale;

/** Streams whose positions a sink keeps together. */
public enum StreamGroup {
    /** The streams of spools, Kafka partitions and replays. */
    SERVICE,

    /** The streams of loaded files. They are kept apart, because thousands of them would slow down each commit of the service. */
    LOAD,
    /** The one stream by which instances take turns at an Iceberg table's upkeep. */
    UPKEEP;

    public static final ImmutableList<StreamGroup> OF_RECORDS = ImmutableList.of(SERVICE, LOAD);

    /** The group's name in stored state. */
    public String code() {
        return name().toLowerCase(Locale.ROOT);
    }
}
