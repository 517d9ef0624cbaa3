package io.logmill.server;

import io.logmill.runtime.Pipelines;
import io.logmill.runtime.status.PipelineStatus;
import java.util.Map;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** Reports DEGRADED rather than DOWN while a store fails, because the spool still takes requests and a restart would not help. */
@Component
final class PipelinesHealthIndicator implements HealthIndicator {
    private final Pipelines pipelines;

    PipelinesHealthIndicator(Pipelines pipelines) {
        this.pipelines = pipelines;
    }

    @Override
    public Health health() {
        Health.Builder health = Health.up();
        for (PipelineStatus status : pipelines.statuses()) {
            health.withDetail(status.name(), Map.of("state", status.state(), "problems", status.problems()));
            if (!status.problems().isEmpty()) {
                health.status("DEGRADED");
            }
        }
        String folderProblem = pipelines.folderProblem();
        if (folderProblem != null) {
            health.status("DEGRADED").withDetail("_folder", folderProblem);
        }
        return health.build();
    }
}
