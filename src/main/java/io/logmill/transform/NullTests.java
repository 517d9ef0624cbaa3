package io.logmill.transform;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelMutableAst;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExpr.CelMutableCall;
import dev.cel.common.navigation.CelNavigableMutableAst;
import java.util.List;
import java.util.function.Predicate;

/** Rewrites {@code tags == null} as {@code dyn(tags) == null}, because CEL has no type for a list or a map that may be null. */
final class NullTests {
    private NullTests() {}

    static CelAbstractSyntaxTree allowFor(Predicate<String> isCollection, CelAbstractSyntaxTree parsed) {
        CelMutableAst tree = CelMutableAst.fromCelAst(parsed);
        List<CelMutableExpr> nodes = CelNavigableMutableAst.fromAst(tree)
                .getRoot()
                .allNodes()
                .map(node -> node.expr())
                .toList();
        long id = nodes.stream().mapToLong(CelMutableExpr::id).max().orElseThrow();
        for (CelMutableExpr node : nodes) {
            if (node.getKind() != CelExpr.ExprKind.Kind.CALL
                    || !node.call().function().matches("_[=!]=_")) {
                continue;
            }
            for (int side = 0; side < 2; side++) {
                CelMutableExpr operand = node.call().args().get(side);
                if (operand.getKind() == CelExpr.ExprKind.Kind.IDENT
                        && isCollection.test(operand.ident().name())) {
                    node.call().setArg(side, CelMutableExpr.ofCall(++id, CelMutableCall.create("dyn", operand)));
                }
            }
        }
        return CelAbstractSyntaxTree.newParsedAst(tree.toParsedAst().getExpr(), parsed.getSource());
    }
}
