"""Texts in which a dependence or a scope is easily lost. The last step of each is the one that counts."""

import pytest

FALSE = [
    # An index that is fixed, or only a label
    r"Assume inductively that $\|w_t\| \le R$. Then \[ \|w_{t+1}\| \le R \]",
    r"\begin{theorem} Let $a_0 = 1$ and $a_{k+1} = 3a_k$ for all $k \ge 0$. Then $a_k \le 2^k$. "
    r"\end{theorem}\begin{proof} By induction. Suppose that $a_k \le 2^k$. Then \[ a_{k+1} \le 2^{k+1}"
    r" \] \end{proof}",
    r"Assume $L_f \le 1$. Then \[ L_f + L_g \le 2 \]",
    r"Let $\eta_x = 1/L$ and $\eta_y = 2/L$, where $L > 0$. Then \[ z = \eta_x + \eta_y = 4/L \]",
    r"Let $n_a = 10$. Let $n_b = 20$. Then \[ z = n_a + n_b = 40 \]",
    r"Suppose $a_t \le 1$ for infinitely many $t$. Then \[ \sum_{t=1}^T a_t \le T \]",
    r"Suppose $x_i \ge 1$ for at least one $i$. Then \[ \sum_{i=1}^n x_i \ge n \]",
    # What holds of each fixed value, at a random one
    r"Suppose that $\mathbb{P}(|\hat R(h) - R(h)| > \epsilon) \le \delta$ for every fixed $h$. Let "
    r"$\hat h = \arg\min_h \hat R(h)$. Then \[ \mathbb{P}(|\hat R(\hat h) - R(\hat h)| > \epsilon) \le"
    r" \delta \]",
    r"Suppose that $\mathbb{E}[\hat R(h)] = R(h)$ for all $h$. Let $\hat h = \arg\min_h \hat R(h)$. "
    r"Then \[ \mathbb{E}[\hat R(\hat h)] = R(\hat h) \]",
    r"Let $X_t$ be random variables. Suppose $\mathbb{E}[X_t] = 0$ for all $t$. Let $\tau$ be a "
    r"stopping time. Then \[ \mathbb{E}[X_\tau] = 0 \]",
    r"Let $X_i$ be random variables with $\mathbb{E}[X_i] = 0$ for all $i$. Let $J = \arg\max_i X_i$. "
    r"Then \[ \mathbb{E}[X_J] = 0 \]",
    r"Let $X$ be a random variable. Suppose $\mathbb{E}[cX] = 0$ for all $c \in \mathbb{R}$. Then \[ "
    r"\mathbb{E}[X X] = 0 \]",
    # A case that has ended
    r"Let $y = x + c$. If $c \ge 0$, then $y \ge x$. If $c < 0$, then \[ e^y \ge e^x \]",
    r"Case 1. Suppose $x \ge 0$. Then $|x| = x$. Case 2. Suppose $x < 0$. Then \[ |x| + 1 = x + 1 \]",
    r"Assume $x \ge 1$. Then $x^2 \ge x$. Now assume $x < 1$. Then \[ x^2 + 1 \ge x + 1 \]",
    r"\begin{proof} \begin{itemize} \item Suppose $a \ge b$. Then $\max(a,b) = a$. \item Suppose $a < "
    r"b$. Then \[ \max(a,b) - b = a - b \] \end{itemize} \end{proof}",
    r"First suppose $x \ge 0$. Then $|x| \le x$. Otherwise, we have \[ |x| + x = 2x \]",
    r"Suppose first that $\sigma = 1$. In the general case, \[ z = (\sigma x)^2 = \sigma x^2 \]",
    r"Define $f(x) = x$ if $x \ge 0$, and $f(x) = -x$ otherwise. Then \[ f(2) + 2 = 0 \]",
    # A dependence that a definition or a word gives
    r"Let $X$ be a random variable and let $\hat\theta \in \mathbb{R}$ be an estimator computed from "
    r"$X$. Then \[ \mathbb{E}[\hat\theta X] = \hat\theta \, \mathbb{E}[X] \]",
    r"Let $Z_i$ be random variables and define $\hat R(h) = \frac1n \sum_{i=1}^n \ell(h, Z_i)$. Then "
    r"\[ \mathbb{E}\Big[\sup_{h \in H} \hat R(h)\Big] = \sup_{h \in H} \mathbb{E}[\hat R(h)] \]",
    r"Let $Z_i$ be i.i.d. random variables and define $\hat R(h) = \frac1n \sum_{i=1}^n \ell(h, Z_i)$."
    r" Then \[ \mathbb{E}\Big[\min_{h \in H} \hat R(h)\Big] \ge \min_{h \in H} \mathbb{E}[\hat R(h)] "
    r"\]",
    r"Let $X$ be a random variable and let $\hat f$ be a random function. Then \[ \mathbb{E}[X \hat "
    r"f(0)] = \hat f(0) \mathbb{E}[X] \]",
    r"Let $i_t$ be a random index and $\xi$ a random variable. Then \[ \mathbb{E}[\xi f_{i_t}(0)] = "
    r"\mathbb{E}[\xi] f_{i_t}(0) \]",
    r"Let $f(x) = w x + b$. Then \[ \frac{\partial}{\partial w} (w f(x)) = f(x) \]",
    r"Let $L(w) = \sum_{i=1}^n (w - y_i)^2 + \lambda w^2$. Then \[ z = \min_{\lambda \in A} L(w) = "
    r"\max_{\lambda \in A} L(w) \]",
    r"Let $r_i = y_i - \theta x_i$. Then \[ z = \min_{\theta} \sum_{j=1}^n r_j^2 = \sum_{j=1}^n r_j^2 \]",
    r"Let $S$ be a random subset of $[n]$. Then \[ \mathbb{E}\Big[\sum_{i \in S} X_i\Big] = \sum_{i "
    r"\in S} \mathbb{E}[X_i] \]",
    r"Let $S$ be a sample. \[ z = \mathbb{E}_{S \sim D^n}\Big[\sum_{x \in S} f(x)\Big] = \sum_{x \in "
    r"S} f(x) \]",
    # What is likely, or only picks something out
    r"Let $X$ be a random variable. Suppose that $X \le \epsilon$ with probability at least "
    r"$1-\delta$. Then \[ \mathbb{E}[X] \le \epsilon \]",
    r"Let $X$ be a random variable. Assume $X \le 1$ in expectation. Then \[ \mathbb{E}[\max(X,1)] \le"
    r" 1 \]",
    r"Let $A$ be the event that $X \le 1$, where $X$ is a random variable. Then \[ \mathbb{E}[X] \le 1 \]",
    r"Let $X$ be a random variable and let $p$ be the probability that $X \ge 1$. Then \[ "
    r"\mathbb{E}[X] \ge 1 \]",
    r"Let $S$ be the set of indices $i$ such that $x_i \ge 1$. Then \[ \sum_{i=1}^n x_i \ge n \]",
    r"Let $M$ be the number of rounds in which $\ell_t \ge 1$. Then \[ \sum_{t=1}^T \ell_t \ge T \]",
    r"Let $\tau$ be the first time such that $x_t \ge 1$. Then \[ x_1 + x_2 \ge 2 \]",
    # A word that changes the adjective after it
    r"Let $f$ be a non-convex function. Then \[ 2f(1) \le f(0) + f(2) \]",
    r"Let $f$ be a log-concave function. Then \[ f\left(\frac{x+y}{2}\right) \ge \frac{f(x)+f(y)}{2} \]",
    r"Let $A$ be a skew-symmetric matrix. Then \[ A + A^\top = 2A \]",
    r"Let $A$ be a possibly non-symmetric matrix. Then \[ z = A + A^\top = 2A \]",
    r"Let $X$ and $Y$ be conditionally independent random variables given $Z$. Then \[ \mathbb{E}[XY] "
    r"= \mathbb{E}[X]\mathbb{E}[Y] \]",
    r"Let $X$, $Y$, $Z$ be pairwise independent random variables. Then \[ \mathbb{E}[XYZ] = "
    r"\mathbb{E}[X]\mathbb{E}[Y]\mathbb{E}[Z] \]",
    r"Let $X_i$ be non-i.i.d. random variables. Then \[ \mathbb{E}[X_1 X_2] = "
    r"\mathbb{E}[X_1]\mathbb{E}[X_2] \]",
    r"Let $X$ and $Y$ be independent random variables given $Z$. Then \[ \mathbb{E}[XY] = "
    r"\mathbb{E}[X]\mathbb{E}[Y] \]",
    r"Let $c$ be a possibly negative constant. Then \[ c + 1 \le 1 \]",
    r"Let $f$ be a function whose gradient is $L$-Lipschitz, and let $x \in \mathbb{R}^d$. Then \[ "
    r"\|\nabla f(x)\| \le L \]",
    r"Let $f$ be a function. Assume that the gradient of $f$ is $L$-Lipschitz. Then \[ |f(y) - f(x)| "
    r"\le L \|y - x\| \]",
    r"Let $f$ be a function with $M$-Lipschitz Hessian. Then \[ \|\nabla f(x)\| \le M \]",
    # Other norms and shapes
    r"Let $\|\cdot\|$ be a norm on $\mathbb{R}^d$ with dual norm $\|\cdot\|_*$, and let $g, x \in "
    r"\mathbb{R}^d$. Then \[ \langle g, x \rangle \le \|g\| \|x\| \]",
    r"Let $\|\cdot\|$ be an arbitrary norm on $\mathbb{R}^d$ and let $x, y \in \mathbb{R}^d$. Then \[ "
    r"\|x+y\|^2 = \|x\|^2 + 2\langle x, y\rangle + \|y\|^2 \]",
    r"Let $f : [0,1] \to \mathbb{R}$. Then \[ \|f\|_\infty \le \|f\|_2 \]",
    r"Let $X \in \mathbb{R}^d$ be a random vector and $Z$ a random variable. Then \[ z = "
    r"\operatorname{Var}(X \mid Z) = \mathbb{E}[(X - \mathbb{E}[X])(X - \mathbb{E}[X])^\top] \]",
    r"Let $x, y \in \mathbb{R}^d$. Then \[ z = \nabla^2 f(x) \nabla^2 f(y) = \nabla^2 f(y) \nabla^2 "
    r"f(x) \]",
    # What is said of one point
    r"Let $x^*$ be a point such that $T(x^*) = x^*$. Then for any $y$, \[ T(y) - T(x^*) = y - x^* \]",
    r"Let $w$ be a point such that $\nabla f(w) = -\lambda w$. Then \[ \nabla f(u) + \lambda u = 0 \]",
    r"Let $v$ satisfy $F(v) = \lambda v$. Then \[ F(u) + F(v) = \lambda(u+v) \]",
    r"Let $r$ be the solution of $\psi(r) = r^2$. Then \[ \psi(2r) = 4r^2 \]",
    r"Let $h$ be a hypothesis such that $\hat R(h) = 0$. Then \[ \sup_{h \in H} (R(h) - \hat R(h)) = "
    r"\sup_{h \in H} R(h) \]",
    r"Fix a point $x$ with $f(x) = 0$. Then \[ \mathbb{E}_{x \sim D}[f(x)] = 0 \]",
    r"Let $x$ be such that $f(x) = g(x)$. Then \[ z = \int_0^1 f(x) \, dx = \int_0^1 g(x) \, dx \]",
    r"Assume that for every $x$ there exists $C$ such that $f(x) \le C$. Then \[ f(u) + f(v) \le 2C \]",
    r"For all $x, y$ there exists $\xi$ such that $f(x) - f(y) = f'(\xi)(x-y)$. Hence \[ f(a) - f(b) +"
    r" f(c) - f(d) = f'(\xi)(a-b+c-d) \]",
    # A guard, or a case that is left in other words
    r"Assume that $\mathbb{E}[X_i X_j] = 0$ for all $i, j$ with $i \ne j$. Then \[ \mathbb{E}[X_1 X_1] = 0"
    r" \]",
    r"Let $g$ be a function. Assume that $g(x) \le 1$ for all $x$ with $|x| \le 1$. Then \[ g(5) \le 1 \]",
    r"Define $h(x) = x^2/2$ if $|x| \le 1$, and $h(x) = |x| - 1/2$ if $|x| > 1$. Then \[ z = 2h(1/2) = 0 "
    r"\]",
    r"Let $g$ be a function. Assume that $g(x) \le 1$ for all $|x| \le 1$. Then \[ g(5) \le 1 \]",
    r"\begin{proof} We use induction on $n$. First let $n = 1$. Then both sides agree. Now assume that the"
    r" claim holds for $n$. Then \[ z = \frac{n(n+1)}{2} + (n+1) = \frac{(n+1)(2n+1)}{2} \] \end{proof}",
    r"\begin{proof} We use induction on $n$. First let $n = 1$. Then both sides agree. Now assume $n \ge "
    r"2$. Then \[ z = \frac{n(n+1)}{2} + (n+1) = \frac{(n+1)(2n+1)}{2} \] \end{proof}",
    r"\begin{proof} Suppose $p = 1$. Then the claim is trivial. Now suppose $p \ge 2$. Then \[ p^2 \le p "
    r"\] \end{proof}",
    r"\begin{proof} Let $x$ be real. First suppose $x \ge 0$. Then $|x| = x$. For $x < 0$, we have \[ |x| "
    r"+ 1 = x + 1 \] \end{proof}",
    r"\begin{proof} Let $x$ be real. Suppose that $x > 1$. This contradicts the minimality of the "
    r"solution. Therefore $x \le 1$, and \[ x^3 \ge 1 \] \end{proof}",
    r"\begin{proof} Let $x, y$ be real. Suppose that $x = y$. Then $x^2 = y^2$. Conversely, suppose that "
    r"$x^2 = y^2$. Then \[ x - y = 0 \] \end{proof}",
    r"\begin{proof} Let $x$ be real. \paragraph{Case 1.} Suppose $x \ge 0$. Then $|x| = x$. "
    r"\paragraph{Case 2.} Here $x$ is negative, and \[ |x| + 1 = x + 1 \] \end{proof}",
    r"\begin{proof} Let $c$ be real. First suppose that $c$ is positive. Then $|c| = c$. Now suppose that "
    r"$c$ is negative. Then \[ |c| + 1 = c + 1 \] \end{proof}",
    r"\begin{lemma} Let $f$ be a function. (a) If $f$ is convex, then $2f(1) \le f(0) + f(2)$. (b) If $f$ "
    r"is concave, then \[ 2f(1) \le f(0) + f(2). \] \end{lemma}",
    r"\begin{proof} Let $X, Y$ be random variables. First assume that $X$ and $Y$ are independent. Then "
    r"$\mathbb{E}[XY] = \mathbb{E}[X]\mathbb{E}[Y]$. In the general case, \[ \operatorname{Var}(X+Y) = "
    r"\operatorname{Var}(X) + \operatorname{Var}(Y) \] \end{proof}",
    # A base, an event, a matrix function or a sign
    r"\section{Notation} We study channel capacity. Throughout, all logarithms are to base $2$. "
    r"\section{Proofs} \begin{lemma} For all $x > 0$, \[ \log(1+x) \le x \] \end{lemma}",
    r"Let $X$ be a random variable. Suppose that $X \le \epsilon$ with probability at least $1-\delta$. "
    r"Then $2X \le 2\epsilon$. Hence \[ \mathbb{E}[2X] \le 2\epsilon \]",
    r"Let $X$ be a random variable. Suppose that $X \le \epsilon$ holds with prob.\ $1-\delta$. Hence \[ "
    r"\mathbb{E}[X] \le \epsilon \]",
    r"Let $X$ be a random variable. Assume that $X \le \epsilon$ except on an event of probability "
    r"$\delta$. Hence \[ \mathbb{E}[X] \le \epsilon \]",
    r"Let $X$ be a random variable. Conditioned on $X \ge 1$, we have $X^2 \ge X$. Hence \[ "
    r"\mathbb{E}[X^2] \ge \mathbb{E}[X] \]",
    r"\begin{lemma}\label{l} Let $X$ be a random variable and $\delta \in (0,1)$. With probability at "
    r"least $1-\delta$, \[ |X| \le \log(1/\delta) \] \end{lemma} By Lemma \ref{l}, \[ \mathbb{E}[|X|] \le "
    r"\log(1/\delta) \]",
    r"Let $A$ and $B$ be symmetric matrices. Then \[ e^{A+B} = e^A e^B \]",
    r"Let $A$ and $B$ be positive definite matrices. Then \[ \log(AB) = \log A + \log B \]",
    r"Let $y \in \{-1, 1\}$. Suppose $f(x) \le g(x)$. Then \[ y f(x) \le y g(x) \]",
    r"Let $u, v \in \mathbb{R}^d$ and $c \in \mathbb{R}$. Suppose $\|u\| \le R$. Then \[ c\|u\| \le cR \]",
    r"Suppose $a_n = o_p(1)$ and $b_n = o_p(1)$. Then \[ a_n - b_n = 0 \]",
    # A name for an array, an assignment, or a measure with no sign
    r"Let $A, B \in \mathbb{R}^{d \times d}$. Let $C = A + B$ and $D = A - B$. Then \[ (C + D)^2 = C^2"
    r" + 2CD + D^2 \]",
    r"Let $x \in \mathbb{R}^d$ and $u, v \in \mathbb{R}^d$. Let $a = x - u$ and $b = x - v$. Then \[ "
    r"|a \cdot b| = |a| |b| \]",
    r"Let $A, B \in \mathbb{R}^{d \times d}$. Let $C = A + B$ and $D = A - B$. Then \[ CD = DC \]",
    r"Let $w, g$ be real and $\eta > 0$. Set $w := w - \eta g$. Then \[ \eta g^2 = 0 \]",
    r"Let $\eta > 0$ and $\theta, g \in \mathbb{R}^d$. Set $\theta := \theta - \eta g$. Then \[ "
    r"\|\theta - g\|^2 = \|\theta\|^2 \]",
    r"Let $a, b$ be real. Let $x = a$. Then $x \gets x + b$. Hence \[ x^2 = a^2 \]",
    r"Let $W_t$ be a standard Brownian motion. Then \[ \int_0^T dW_t = T \]",
    r"Let $W_t$ be a standard Brownian motion. Then \[ \int_0^T W_t \, dW_t = \frac12 T^2 \]",
    r"Let $W$ be a Brownian motion. Then \[ \int_0^T W_t^2 \, dW_t \ge 0 \]",
    r"Let $F$ be a distribution function. Then \[ \int_0^2 x \, dF = 2x \]",
    r"Let $B$ be a Brownian motion. Then \[ \int_0^T B \, dB = \frac12 T^2 \]",
    r"Let $x \ge 1$. Now set $x := x - 5$. Then \[ x^3 \ge 1 \]",
    r"Let $x \ge 1$. Replace $x$ by $x - 5$. Then \[ x^3 \ge 1 \]",
    r"Let $\eta = 1$. We halve the step size $\eta$. Then \[ \eta^2 + 1 = 2 \]",
    r"\begin{algorithmic} \If{$a > 0$} \State stop \Else \State $x = 0$ \EndIf \end{algorithmic} Then "
    r"\[ x^2 + 1 = 1 \]",
    r"Let $X$ be a random variable with $X \le \epsilon$ on $A$. Then \[ \mathbb{E}[X] \le \epsilon \]",
    # A run of links that are not shown
    r"Let $x > 0$. By a classical theorem, \[ f(x) \le g(x) \le h(x) \le x \] Hence \[ f(x) \le x + 1 \]",
]
TRUE = [
    r"Assume inductively that $\|w_t\| \le R$. Then \[ \|w_{t+1}\| \le R \]",
    r"Let $\eta_x = 1/L$ and $\eta_y = 2/L$, where $L > 0$. Then \[ z = \eta_x + \eta_y = 3/L \]",
    r"Let $n_a = 10$. Let $n_b = 20$. Then \[ z = n_a + n_b = 30 \]",
    r"First suppose $x \ge 0$. Then $|x| = x$. Otherwise, \[ z = |x| + 1 = -x + 1 \]",
    r"Let $\sigma = 1$ with probability $1/2$ and $\sigma = -1$ with probability $1/2$. Then \[ z = "
    r"\mathbb{E}[\sigma + 2] = 2 \]",
    r"Let $A$ be a skew-symmetric matrix and $x$ a vector. Then \[ z = x^\top A y = -y^\top A x \]",
    r"Let $\|\cdot\|$ denote the $\ell_1$ norm and let $x \in \mathbb{R}^d$. Then \[ z = \|x\| \ge "
    r"\|x\|_2 = \sqrt{x^\top x} \] \[ u = 2\|x\| = 2\|x\|_1 \]",
    r"Let $f : [0,1] \to \mathbb{R}$. Then \[ \|f\|_2 \le \|f\|_\infty \]",
    r"Let $\xi$ be a random variable. By Jensen, \[ \|\xi\|_1 \le \|\xi\|_2 \]",
    r"\[ z = \sum_{i \ne j} (a_i - a_j)^2 = 2\sum_{i \ne j} a_i^2 - 2\sum_{i \ne j} a_i a_j \]",
    r"\[ z = \sum_{i \ne j} a_i b_j + \sum_{i \ne j} a_j b_i = 2\sum_{i \ne j} a_i b_j \]",
    r"Let $X$ be a random variable. Then \[ z = \mathbb{E}\left[X - \mathbb{E}X\right]^2 = "
    r"\mathbb{E}X^2 - (\mathbb{E}X)^2 \]",
    r"Let $X$ be a random variable. Then \[ z = \mathbb{E}[X - c]^2 = \mathbb{E}[X^2] - "
    r"2c\mathbb{E}[X] + c^2 \]",
    r"Let $\mathbf{x}$ be a random vector and $Z$ a random variable. Then \[ z = "
    r"\mathbb{E}[\operatorname{Var}(\mathbf{x} \mid Z)] = \mathbb{E}[\mathbf{x}\mathbf{x}^\top] - "
    r"\mathbb{E}[\mathbb{E}[\mathbf{x} \mid Z] \mathbb{E}[\mathbf{x} \mid Z]^\top] \]",
    # Cases, implications and contradictions
    r"Assume $0 \le \gamma \le 1$. If $\gamma = 1$, then the bound is trivial. We have \[ z = \gamma^2 + 1"
    r" \le \gamma + 1 \]",
    r"\begin{proof} Let $x$ be real. Assume $x \ge 1$. If $x = 1$, then the claim is trivial. Hence \[ z ="
    r" x^2 + 1 \ge x + 1 \] \end{proof}",
    r"\begin{proof} Let $n$ be an integer. Assume $n \ge 2$. If $n = 2$, the claim is trivial. Otherwise, "
    r"\[ n^2 \ge 3n \] \end{proof}",
    r"Let $x$ be real. Assume $x \ge 1$. Consider the function $u = x^2$. If $x < 1$, the bound would be "
    r"different. Then \[ z = x^2 + 1 \ge x + 1 \]",
    r"Define $h(x) = x^2/2$ if $|x| \le 1$, and $h(x) = |x| - 1/2$ if $|x| > 1$. Then \[ z = 2h(1/2) = 1/4"
    r" \]",
    r"\begin{proof} Let $x$ be real. Note that $|x| \le 1$ implies $x^2 \le |x|$. \end{proof}",
    r"\begin{lemma} Let $a, b > 0$. Then $a \le b$ implies \[ 2a^2 \le a^2 + b^2. \] \end{lemma}",
    r"\begin{lemma} Let $a, b$ be real. The following statements are equivalent. \begin{enumerate} \item "
    r"$a^2 + b^2 \le 2ab$. \item $(a-b)^2 \le 0$. \end{enumerate} \end{lemma}",
    r"\begin{proof} Let $a, b > 0$. Suppose not. Then \[ a^2 + b^2 < 2ab. \] This is absurd. \end{proof}",
    r"\begin{proof} Let $a, b > 0$. Assume that the claim is false. Then \[ a^2 + b^2 < 2ab. \] This is "
    r"absurd. \end{proof}",
    r"\begin{proof} Let $x$ be real. Suppose that $x > 1$. This contradicts the minimality of the "
    r"solution. Therefore, \[ z = |1 - x| = 1 - x \] \end{proof}",
    r"Let $x$ be real. Suppose for contradiction that $x > 1$. Then $x^2 > 1$, a contradiction. Therefore,"
    r" \[ z = 2x + 1 \le 3 \]",
    r"\begin{proof} Let $c$ be real. First suppose that $c$ is positive. Then $|c| = c$. Otherwise, \[ z ="
    r" |c| + 1 = 1 - c \] \end{proof}",
    # Orders, bases, generic constants and filtrations
    r"Hence \[ T_n = Z_n + O_p(n^{-1/2}) + O_p(n^{-1/2}) = Z_n + O_p(n^{-1/2}) \]",
    r"By Slutsky's theorem, \[ T_n = o_p(1) + o_p(1) = o_p(1) \]",
    r"\[ T_n = \mathcal{O}_{\mathbb{P}}(1) + \mathcal{O}_{\mathbb{P}}(1) = \mathcal{O}_{\mathbb{P}}(1) \]",
    r"\[ T_n = 2\omega(1) = \omega(1) \]",
    r"\[ z = \mathrm{poly}(n) \cdot \mathrm{poly}(n) = \mathrm{poly}(n) \]",
    r"\section{Notation} We study channel capacity. Throughout, all logarithms are to base $2$. "
    r"\section{Proofs} Let $n \ge 1$ be an integer. Then \[ H = \log 2^n = n \]",
    r"\section{Notation} We study channel capacity. Throughout, all logarithms are to base $2$. "
    r"\section{Proofs} Let $P > 0$. Then \[ R = \frac12 \log(4P) = 1 + \frac12 \log P \]",
    r"We study channel capacity. Throughout, all logarithms are to base $2$. Let $x > 0$. Then \[ z = "
    r"2^{\log x} = x \]",
    r"We study sparse regression. Let $C > 0$ denote a generic constant. Let $n \ge 1$ and $\sigma > 0$. "
    r"Then \[ R_n \le 2C \sigma^2 / n \le C \sigma^2 / n \]",
    r"Throughout, $C > 0$ denotes a constant that may change from line to line. Let $x > 0$. Then \[ z = "
    r"Cx + Cx \le Cx \]",
    r"Let $X$ be a random variable. Then \[ z = \mathbb{E}[\mathbb{E}[X \mid \mathcal{F}_{t+1}] \mid "
    r"\mathcal{F}_{t}] = \mathbb{E}[X \mid \mathcal{F}_{t}] \]",
    r"Let $g_t$ be a random vector. Then \[ z = \mathbb{E}_t[\mathbb{E}_{t+1}[\|g_t\|^2]] = "
    r"\mathbb{E}_{t}[\|g_t\|^2] \]",
    r"Let $X_t$ be random variables and let $\mathcal{F}_t = \sigma(X_1, \dots, X_t)$. Then \[ z = "
    r"\mathbb{E}[X_t X_{t+1} \mid \mathcal{F}_t] = X_t \mathbb{E}[X_{t+1} \mid \mathcal{F}_t] \]",
    # A reason that comes later, or a restriction in plain words
    r"Let $\eta > 0$ and $L > 0$. Then \[ \eta - L\eta^2/2 \ge \eta/2, \] where the last inequality "
    r"uses $\eta \le 1/L$.",
    r"\begin{lemma} Let $\eta > 0$ and $L > 0$. Then \[ \eta - L\eta^2/2 \ge \eta/2. \] This holds "
    r"provided that $\eta \le 1/L$. \end{lemma}",
    r"Let $u, v \in \mathbb{R}^d$. Then \[ \|u+v\|^2 = \|u\|^2 + \|v\|^2. \] Indeed, $u$ and $v$ are "
    r"orthogonal.",
    r"Let $u, v \in \mathbb{R}^d$. The two vectors are orthogonal. Hence \[ \|u+v\|^2 = \|u\|^2 + "
    r"\|v\|^2. \]",
    r"Let $\eta$ be a positive number that is at most $1$. Then \[ \eta^2 + 1 \le \eta + 1 \]",
    r"Let $\eta > 0$ be at most $1/L$, where $L > 0$. Then \[ \eta - L\eta^2/2 \ge \eta/2. \]",
    r"Let $a > 0$ and $b > 0$. Assume that $a$ and $b$ sum to $1$. Then \[ a^2 + b^2 \le 1 \]",
    r"Let $X$ be a random variable bounded by $1$. Then \[ \mathbb{E}[X^4] \le \mathbb{E}[X^2] \]",
    r"Let $p_1, \dots, p_n$ be nonnegative numbers that sum to $1$. Then \[ \sum_{i=1}^n p_i (x_i + c)"
    r" = \sum_{i=1}^n p_i x_i + c \]",
    r"\begin{assumption} All feature vectors have unit norm. \end{assumption} \begin{lemma} Let $x, y "
    r"\in \mathbb{R}^d$. Then \[ \|x-y\|^2 = 2 - 2x^\top y \] \end{lemma}",
    r"Let $E \in \mathbb{R}^{d \times d}$ be the identity matrix and $A \in \mathbb{R}^{d \times d}$. "
    r"Then \[ (A + E)^2 = A^2 + 2A + E \]",
    r"Let $n$ be an integer, at least 2. Then \[ n^2 + 1 \ge 2n + 1 \]",
    r"All arithmetic is modulo 2. Let $a, b$ be integers. Then \[ (a+b)^2 = a^2 + b^2 \]",
    r"Let $\eta = 1$. We halve $\eta$. Then \[ 2 \eta + 1 = 2 \]",
    r"The test error is $1/3 = 33\%$.",
    r"Let $\eta > 0$. \begin{algorithm}\begin{algorithmic} \State $\eta \gets \eta/2$ "
    r"\end{algorithmic}\end{algorithm} Let $a, b$ be real. \begin{algorithm}\begin{algorithmic} \If{$a"
    r" + b > 2a + b^2$} \State stop \EndIf \While{$a^2 + b^2 \le 2ab$} \State go \EndWhile "
    r"\end{algorithmic}\end{algorithm} Then \[ a^2 + b^2 \ge 2ab \]",
]
CONDITIONAL = [
    (r"Assume $x_n \le 1$. Then \[ x_1 \le 1 \]", "meant for every n"),
    (r"If $y_i \ge 1$, then \[ y_i + y_j \ge 2 \]", "meant for every i"),
    (r"For example, take $n = 2$. Then $n^2 = 2n$. In general, \[ z = n(n+1) = 3n \]", "n = 2"),
    (r"Prior work assumes that $x \ge 0$. We drop this assumption. Then \[ |x| + x = 2x \]", "x > 0"),
    (
        r"Let $w_t \in \mathbb{R}^d$ be the iterates and let $g_t$ be a random vector. Let $w_{t+1} = w_t "
        r"- g_t$. Then \[ \mathbb{E}[\langle g_t, w_t \rangle] = \langle \mathbb{E}[g_t], w_t \rangle \]",
        "w_t is constant",
    ),
    (
        r"Let $X \in \mathbb{R}^{n \times d}$ and $Z \in \mathbb{R}^{n \times d}$. Let $S = X^\top X$ and "
        r"$M = Z^\top Z$. Then \[ (S - M)(S + M) = S^2 - M^2 \]",
        "S is a number",
    ),
    (
        r"Let $z \in \mathbb{C}$ and let $u = 2z$. Then \[ (u + 1)^2 - 1 = u^2 + 2u \]",
        "u is real",
    ),
    (
        r"Let $A(t) \in \mathbb{R}^{d \times d}$. Then \[ A(s) A(t) = A(t) A(s) \]",
        "A is real",
    ),
    (
        r"Let $H : \mathbb{R}^d \to \mathbb{R}^{d \times d}$. Then \[ H(x) H(y) = H(y) H(x) \]",
        "H is real",
    ),
    (
        r"Let $A \in \mathbb{R}^{d \times d}$. Then \[ A \hat A = \hat A A \]",
        "commute",
    ),
    (
        r"\begin{algorithmic} \If{$x \ge 0$} \State return \EndIf \end{algorithmic} Then \[ |x| + x = 2x "
        r"\]",
        "x > 0",
    ),
    (r"\begin{lemma}[The case $x \le 1$] Let $x > 0$. Then \[ x^2 \le x \] \end{lemma}", "still holds"),
    *[
        (
            rf"\begin{{algorithm}} \State $w_{{t+1}} {sign} w_t - \eta g_t$ \end{{algorithm}} "
            r"\section{Proof} \[ \|w_{t+1}\|^2 = \|w_t\|^2 - 2\eta "
            r"\langle g_t, w_t \rangle + \eta^2 \|g_t\|^2 \]",
            "the definition on line 1 still holds",
        )
        for sign in ("=", r"\gets")
    ],
]


@pytest.mark.parametrize("text", FALSE)
def test_a_step_that_does_not_follow_is_not_accepted(last, text):
    assert last(text)["verdict"] not in ("proved", "conditional")


@pytest.mark.parametrize("text", TRUE)
def test_a_step_that_may_be_right_is_not_refuted(last, text):
    assert last(text)["verdict"] != "refuted"


@pytest.mark.parametrize(("text", "condition"), CONDITIONAL)
def test_what_the_text_does_not_say_is_listed(last, text, condition):
    assert condition in "; ".join(last(text)["conditions"])


def test_a_proof_of_one_case_does_not_prove_the_theorem(check):
    theorem = r"\begin{theorem} Let $x, c$ be real and let $y = x + c$. Then \[ y \ge x \] \end{theorem}"
    entries = check(theorem + r"\begin{proof} If $c \ge 0$, then $y \ge x$. \end{proof}")
    assert next(entry for entry in entries if entry.get("role"))["conditions"] == ["c >= 0"]


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{theorem} Let $a, b$ be real. Then \[ (a+b)^2 = 4ab \] \end{theorem}\begin{proof} Suppose "
        r"first that $a = b$. Then both sides are $4b^2$. The general case is similar. \end{proof}",
        r"\begin{theorem} For all $\eta > 0$ and $L > 0$, \[ \eta - L\eta^2/2 \ge \eta/2 \] "
        r"\end{theorem}\begin{proof} Take $\eta = 1/L$. The claim follows. \end{proof}",
        r"\begin{theorem} Let $x$ be real. Then \[ x^3 + x \ge 0 \] \end{theorem}\begin{proof} Suppose first "
        r"that $x$ is positive. Then \[ x^3 + x \ge 0. \] The other case is similar. \end{proof}",
    ],
)
def test_what_a_proof_chooses_is_no_premise_of_its_statement(check, text):
    assert next(entry for entry in check(text) if entry.get("role"))["verdict"] == "refuted"
