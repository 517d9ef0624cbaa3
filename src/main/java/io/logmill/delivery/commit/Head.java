package io.logmill.delivery.commit;

import java.util.List;

/**
 * The manifest with the highest number in a log, which is the only one that counts.
 *
 * @param outdated the numbers of the older manifests that are still stored
 */
public record Head<T>(long number, T manifest, List<Long> outdated) {}
