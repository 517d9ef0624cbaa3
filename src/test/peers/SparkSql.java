import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** Runs the statements of a script in Spark with Hive support, and writes the rows of each as a numbered file of JSON. */
public class SparkSql {
    public static void main(String[] arguments) throws Exception {
        Path script = Path.of(arguments[0]);
        Path work = script.getParent();
        System.setProperty("derby.system.home", work.toString());
        SparkSession spark = SparkSession.builder()
                .master("local[2]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.warehouse.dir", work.resolve("warehouse").toString())
                .config(
                        "spark.hadoop.hive.exec.scratchdir",
                        work.resolve("scratch").toString())
                .config("spark.hadoop.javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true")
                .enableHiveSupport()
                .getOrCreate();
        spark.sparkContext().setLogLevel("ERROR");
        int selects = 0;
        for (String statement : Files.readString(script).split(";\n")) {
            List<String> rows = new ArrayList<>(spark.sql(statement).toJSON().collectAsList());
            if (statement.startsWith("SELECT")) {
                Files.write(work.resolve(selects++ + ".json"), rows);
            }
        }
        System.exit(0);
    }
}
