"""What prose says about the formulas near it: one table of regular expressions for each language.

◊ stands for a formula. To add a language, add a table; a cue that it leaves out is simply never heard.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from verify.meaning.keywords import KeywordIndex

_IID = r"\bi\.i\.?d\b|\bii\.d\b|\biid\b"
"""Spelled out, since otherwise its only keyword would be the i that so many words start with."""
_RANDOM_SAMPLE = r"\ba (random sample|sample(?= from))|" + _IID
_CORRELATED = r"\b(has|have|with) (a )?correlation\b(?! (of )?(0(?!\.\d)|zero))"
ENGLISH = {
    # The role of a statement.
    "defines": r"\b(let|letting|define[sd]?( as| by| to be)?|defining|denot\w+|put|call|name|"
    r"choose|choosing|pick|consider|"
    r"this time|introduc\w+|say|example|e\.g\.|instance|instead|replac\w+|substitut\w+|set|setting|where)\b",
    "introduces": r"\b(for|given|at|with|of|case|using|use|since|because|write|writing|take|taking|here)"
    r"( all| any| some| each)?\W*$",
    "names": r"\b(with|write|writing|take|taking|here)\W*$",
    "supposes": r"\b((assum\w+|suppos\w+|requir\w+|such|condition|hypothesis|given) that|if|when|whenever|unless|"
    r"suppose|supposing|assum\w+|provided|case|hypothes\w+|iff|whether|against|versus|"
    r"subject to|s\.t\.|satisf\w+|requir\w+|constraint|condition|want|until|solves?|such that|must|need)\b",
    "concludes": r"\b(then|so|thus|hence|therefore|gives?|giving|yields?|yielding|get|obtain\w*|becomes?|follows?|"
    r"leaving|leaves|have|find|implies|shows?|observe|note|is|are|equals?|as|now|reads?|finally|correct)\b",
    "derives": r"\b(then|so|thus|hence|therefore|gives?|giving|yields?|get|obtain\w*|becomes?|leaving|simplif\w+|"
    r"rewrit\w+|expand\w*|collecting|finally|plugging|putting)\b",
    "any function": r"\b(for|any|an?|every)\b((?!\b(the|this|our)\b)[\w ,-]){0,40}"
    r"\b(convex|concave|differentiable|smooth|continuous|arbitrary|general)( function)?\s*$|\b(any|every) function\s*$",
    "is any function": r"^\s*be (an?|any) ([\w-]+,? ){0,4}function",
    "the function": r"(?<!variance )\b(function|map|mapping|network)\s*$",
    "is a function": r"^\s*(be|is|denotes?) (an?|any|the|some) ((?!variance)[\w-]+,? ){0,4}"
    r"(function|map|mapping|network)\b(?! of)",
    "a discriminator": r"\bdiscriminator",
    "a value function": r"\bvalue function",
    "entropy": r"entrop(y|ies)|mutual information",
    "gives data": r"\ba random variable (has|with)\s*$",
    "this case": r"\b(here|our|in this (case|example))\b",
    "some solution": r"\b(one|a|particular|possible|norm) solution",
    "case": r"\b(if|when|whenever|case)\b",
    "in general": r"\b(all|every|any|arbitrary) real\b|\bin general\b|\b(more )?generally\b|\bgeneral case\b|"
    r"\bfor (a )?general\b(?! linear)|\bback to the general",
    "opens a case": r"\b(if|when|whenever)\s*$|"
    r"\b(for|in) an? (orthonormal|orthogonal|diagonal|symmetric|balanced|isotropic|spherical|fair) \w+,?\s*$",
    "chooses": r"\b(let|letting|take|taking|set|setting|put|choose|choosing|consider|with|case|here|choice|"
    r"(suppos|assum)\w+)( now| that| also| instead| of| where)*\W*$",
    "a numbered case": r"^\W*(special )?case \w{1,3}\b",
    "only concludes": r"^\W*((then|so|thus|hence|therefore)\b\W*)?"
    r"(we (get|have|find|obtain)|this gives|the( [\w-]+){1,3} (is|equals))?\W*$",
    "a setup": r"\b(step|set-?up|setting|assumptions?|model|notation|data|given)\b",
    "a where clause": r"^\W*where\b",
    "an aside": r"\b(unlike|would)\b",
    "for one": r"\bfor an?( [\w-]+)?\s*$",
    "here": r"^\W*here\W*$",
    "any value": r"\b(any|arbitrary|every|all|general)( [\w-]+){0,2}\s*◊",
    "a special case": r"\b(special|particular|simplest|limiting|extreme) case|\bfor (example|instance)|"
    r"\bin particular|\bas an example",
    "carries on": r"^\W*(\w{1,4}[.)]\s+)?(then|so|thus|hence|therefore|deduce|conclude)\b|\b(still|again|same)\b|"
    r"\b(this|that|these) (case|choice|values?|assumptions?|model|setting)\b|\b(part|in|from|of|using) \(\w{1,3}\)",
    "a regime": r"\b(under|null|alternative|true|false|holds)\b",
    "a trailing regime": r"^\s*under\b",
    "under the null": r"\bunder (the )?null|\bnull( hypothesis)? (is true|holds)",
    "under the alternative": r"\bunder (the |an )?alternative|\balternative( hypothesis)? (is true|holds)|"
    r"\bnull( hypothesis)? is false",
    "under a model": r"\bunder (?:the )?(?:(?:model|hypothesis) )?((?-i:[A-Z])_\w)|"
    r"\bunder (?:model|hypothesis) (\d|(?-i:[A-Z]+))\b",
    "under equal variances": r"\bunder homos[ck]edasticity",
    "under unequal variances": r"\bunder heteros[ck]edasticity",
    "marginally": r"\b(marginally|unconditional(ly)?|marginal (mean|variance|expectation|covariance)|"
    r"(integrat|marginali[sz])\w* (out|over))\b",
    "given something": r"\b(conditional(ly)? on|conditioned on|given (the|its|◊))",
    "a prior": r"\bprior\b",
    "a posterior": r"\bposterior\b",
    "a posterior moment": r"\bposterior (mean|variance|expectation)\b(?!.*\bprior)",
    "with some probability": r"\bwith probability\b",
    "another subject": r"^\W*for (the|an?) (?!(same|above|first|second|third|last|other|next|general|given|fixed|"
    r"mean|variance|derivative|gradient|hessian|integral|sum|numerator|denominator|left|right)\b)([\w-]+)",
    "a starting point": r"\b(from|(start|begin)\w*( \w+){0,2}|initial\w*( \w+){0,2})\W*$",
    "precision": r"\bprecision( matrix)?\W*$",
    "is the precision": r"^\s*(is|denotes|being) (the|its|a) precision",
    "total derivative": r"\b(total|full) (derivative|gradient)",
    "trailing case": r"^\W*(if|when|whenever|for)\W*$",
    "excludes a point": r"\b(unless|except)\b",
    "excludes zero": r"\b(non-?zero|not (all )?zero)\b",
    "part of": r"\bof\s*$",
    "contrast": r"^\W*(but|while|whereas)\W*$",
    "opens an instance": r"^\W*(for|at|with)\s*$",
    "continues": r"\b(then|so|thus|hence|therefore|this|that|here|which|also|moreover|furthermore)\b",
    "any variable": r"\b(any|arbitrary|general|every) random (variable|vector)s?,?\s*$",
    "is any variable": r"^\s*be (any|an arbitrary) random",
    "lets": r"\blet\s*$",
    "is declared": r"^\s*(be|denote)\b(?! (as|the same|defined|given|such|also|fixed)\b|"
    r".*\b(above|previous|before|as well|too\b))",
    "is any one": r"^\s*(be|denote) (an?|any|some|two|arbitrary)\b",
    "signed": r"\bcorrelation\b(?! (matri|time|length))|\b(treatment|causal) effect",
    "only solution": r"\b(only|unique) (solution|root)",
    "any matrix": r"\b(any|arbitrary|general|every)( real| square)* matri(x|ces)",
    "dependent": r"(?<!linearly )(?<!-)\b(dependent(?! variable)|correlated|pairwise correlation)\b|" + _CORRELATED,
    "real values": r"\breal([- ]valued| numbers?)\b|\b(all|any|every) real\b",
    "any sign": r"\b(may|can|could|might) (also )?be negative|(either|any) sign|positive or negative|"
    r"cross[- ]covariance",
    "oblong": r"\b(rectangular|non-?square)\b|\b(tall|wide|fat)\b(?= matri)|design matrix|more rows than",
    "is small": r"^\s*is (very )?small",
    "small": r"\b(small|tiny)( values of)?\s*$",
    "is near": r"^\s*(is )?(close to|near)\s*$",
    "negative": r"\bnegative(?=\s*([,.;]|$|numbers?))",
    "for negative values": r"\b(for|on) (a |the )?negative (inputs?|values?|arguments?|numbers?|branch|side|half)",
    "dependence": r"\b((are|were|become)( now| \w+ly)? (?<!linearly )(dependent|correlated)|without replacement|"
    r"(not|no longer|without) independen(t|ce)(?! of))\b|" + _CORRELATED,
    "asymmetry": r"\b(without|no) symmetry",
    "off centre": r"\b(un|not |non-?|no longer )cent(e?red|ered)\b(?!( \w+)? moment)|"
    r"\b(no longer|not) (ha(s|ve) )?(a )?(zero[- ]mean|mean zero)",
    "biased": r"\bfor an? biased estimator",
    "alters": r"\b((some|other) (authors|(text)?books|texts)|(doubl|halv|rescal)(ed|ing)|"
    r"(double|halve|rescale) the|for any other|switch(ing)? to|(add|adding|including) an? (?!constant)\w+)\b",
    "goes back": r"\b(back|return(ing)?) to\b",
    "may alter": r"\b(instead(?! of \w+ing)|rather than|averaging|(divided|multiplied|scaled) by an?)\b",
    "counterfactual": r"\b(if|suppose)\b.*\bwere\b",
    "drops an assumption": r"\b(drop|relax|remov|lift|without)\w* (that|this|these|the( \w+)?) (assumption|condition)",
    "complex": r"\bcomplex (numbers?|vectors?|matri\w+|scalars?)|\b(is|be|are) complex",
    "another norm": r"\b(spectral|operator|nuclear|dual|any|arbitrary) norm\b",
    "Euclidean": r"euclid|frobenius|standard|usual",
    "Frobenius": r"frobenius|(entry|element)[- ]?wise norm",
    "eigendecomposition": r"(?<!generali[sz]ed )\b(eigen(value)?[- ]?|spectral )decomposition( of ◊)?( is| as)?\W*$",
    "truncated": r"\b(is|are|be|been|but)( \w+ly)? (truncated|censored)\b|, (truncated|censored)\b|"
    r"\b(truncated|censored) (to|at|below|above|from)\b|\b(restricted|conditioned) to\b|\bonly (observe|keep|record)",
    "full decomposition": r"\bfull (SVD|singular[- ]value)",
    "option": r"(^|\s)\(?(?-i:[A-D])[.)]\s*$|true or false",
    "a real": r"\breal\b",
    "not symmetric": r"\b(not( necessarily| assumed)?( to be)? |non-?|a)symmetric",
    "square": r"(?<!non-)(?<!not )\b(square|invertible|non-?singular)\b",
    "whether": r"\b(whether|regardless of|no matter if)\b",
    "pairwise": r"\bpairwise\W*$",
    "independent of": r"^\s*,?\s*((is|are|be|being) )?(statistically )?independent(ly)? (of|from)"
    r"( the( [\w-]+){1,2})?\s*$",
    "all of them": r"\b(all|both|mutually)( are| be| being)?( mutually)?\W*$",
    "unit vector": r"\bunit([- ](length|norm))? vectors?|\bunit (length|norm)",
    "conditioned on": r"\b(given|conditional(ly)? on)\s*$",
    "ends a clause": r"^\s*([,.;]|for (each|every|all)\b)",
    "conditionally": r"\bconditionally\W*$",
    "depends on": r"^\s*((is|be) [\w ]{0,40}(, which| and) )?((is|be|as) an? (\w+ )?function of|depends? on)\s*$",
    "function of": r"\b(as a function of|(not|n't) (depend(ing)? on|involv\w+|contain\w*)|(independent|free) of|"
    r"constants? (in|with respect to)|(MLE|likelihood) of|estimate|(maxi|mini)mi[sz]\w+ (over|with respect to))\s*$",
    "likelihood": r"\blikelihood\b",
    "denominator layout": r"denominator[- ]layout",
    "numerator layout": r"numerator[- ]layout",
    "is one": r"◊\s*(is|be) (itself )?an? (\w+ )?$",
    "for every": r"\bfor ((all|any|every)( non-?zero)?( real( \w+)?)?|(a )?real( \w+)?)\s*$",
    "names a rule": r"\bbayes|\b(product|chain|sum) rule|total probability",
    "otherwise": r"\b(otherwise|else|if not)\b",
    "if": r"\b(if|when|whenever|unless|suppos\w+|assum\w+|provided|case)\b",
    "excuses": r"\b(ignor\w+|neglect\w*|omit\w*|dropping|up to a|round(ed|ing)|modulo|mod|"
    r"for which|projection|idempotent|instead(?! of)(?=[^◊]*$)|absorb\w*|integer division|"
    r"floating[- ]point|(under|over)flow\w*|"
    r"(may|can) (take|choose)|for convenience|"
    r"(single|one) (training )?(example|sample|point))\b|\?",
    "holds fixed": r"\b((hold|keep|treat|regard)\w*\b.{0,40}\b(fixed|constants?)|held (fixed|constant)|frozen|"
    r"detach\w*|(stop|semi)[- ]gradient|(local|direct) (derivative|gradient)s?)\b",
    "summation convention": r"\b(summation|einstein) (convention|notation|summation)|repeated ind(ex|ices)",
    "in degrees": r"\bdegrees\b(?! of freedom)",
    "entry by entry": r"\b(element|entry|component)[- ]?wise|\bmask|\bconvol\w+|cross-correlation",
    "unit": r"^\s*%|^\s*(thousand|[mb]illion|trillion|per ?cent|(second|minute|hour|day|week|month|year|cent|degree)s|"
    r"[kcm]m|ms|kg|(?-i:[kKMGT]i?B?|B))\b",
    "shapes": r"\b(shapes?|dimensions)\b",
    "deviation": r"standard deviation",
    "mistake": r"\b(common|typical|frequent|classic|popular) (mistake|error|misconception|slip)|\b(mistakenly|"
    r"wrongly|incorrectly|erroneously|tempting|tempted|naively|not true|do not have|don't have|not the case|"
    r"cannot (say|write|conclude)|never write|wrong|incorrect)\b",
    "retracted": r"\b(which|that|this|it) (is|was|would be) (clearly |obviously |simply )?"
    r"(false|wrong|incorrect|a mistake|"
    r"not (true|correct|right))|^\W*(is|are) (false|wrong|incorrect|not true)|^\W*(does|do) not hold|contradiction",
    "solves": r"\b(solv\w+|zero|vanish\w*|stationary|rearrang\w+|minimi[sz]\w+|maximi[sz]\w+|minimum|maximum|optim\w+|"
    r"mode|flat|critical|MAP|MLE)\b",
    "exercise": r"^\W*((solution|answer)( to)? )?(example|exercise|problem|solution)\s+\d+(\.\d+)?",
    "question": r"^\W*(question\s+|Q)\d+(\.\d+)?",
    "refers back": r"\b(continu(e[sd]?|ing)|previous|preceding|above|same (setting|setup|situation)|same(?= ◊)|"
    r"(in|of|from) (example|exercise|problem|question))\b",
    "throughout": r"\b(throughout|from now on|henceforth)\b",
    "given an event": r"\b(given|conditional on|conditioned on)( that| the event)?\s*$",
    "theorem": r"^\W*(theorem|lemma|proposition|corollary)\b",
    "proof": r"^\W*(proof|solution)\b",
    "single sample": r"\b(stochastic|single|one|each|per|individual|alone|sample|example|observation|instance)\b",
    "tends to": r"(tends?|goes|go|converges?) to|approach(es)?",
    "trailing condition": r"\b(as|when|for|if)\W*$",
    "infinity": r"infinity",
    "zero": r"zero",
    # What is optimised, and how.
    "minimise": r"\b(minimi[sz]\w+|minimum|loss|cost|error|risk|penal\w+|residual|small|lowest|negative log|reduce)\b",
    "maximise": r"\b(maximi[sz]\w+|maximum|(?<!negative )(?<!negative log-)(?<!negative log )likelihood|reward|"
    r"utility|ELBO|highest|expected return)\b",
    "objective": r"\b(objective|loss|cost|minimi[sz]\w+|fit)\b",
    "maximum": r"\bmaxim(um|i[sz]er)\b|highest",
    "minimum": r"\bminim(um|i[sz]er)\b|lowest",
    "large": r"\b(for|when|as) (very |sufficiently )?(large|big)\b",
    "descent": r"\b(descen\w+|downhill)\b",
    "ascent": r"\b(ascen\w+|uphill|climb\w*)\b",
    "adversary": r"\b(adversar\w+|attack\w*|perturb\w*|discriminator|dual|multiplier|unlearn\w*|"
    r"players?|minimax|saddle)\b",
    # Properties of a symbol.
    "positive": r"\bpositive\b(?![- ](semi|definite|integer|or neg))|standard deviations?|learning rate|step size",
    "nonnegative": r"\bnon-?negative\b(?! integer)",
    "a positive integer": r"positive integers?|natural numbers?",
    "between 0 and 1": r"between (0|zero) and (1|one)",
    "0 or 1": r"\b(0|zero) or (1|one)\b|\b(1|one) or (0|zero)\b|\bbinary\b|\ban indicator\b(?! func)",
    "plus or minus one": r"plus (one )?or minus one|[+]1 or [-−]1|[-−]1 or [+]?1|rademacher",
    "a probability vector": r"(add|sum)(s|ing)? (up )?to (one|1|unity)|one-hot|probability vector|"
    r"\b(class|mixing) proportions|\bmixing (weights|coefficients)",
    "shares": r"probabilit(y|ies)|one-hot|proportions|\bmixing|distribution|convex combination|responsibilit|"
    r"non-?negative|positive|softmax|attention",
    "centred": r"\bcent(e?red|ered)\b(?! (at|on|around))|sums? to zero",
    "symmetric": r"\bsymmetric\b(?! (about|around))|positive[- ]semi-?definite",
    "symmetric positive definite": r"(symmetric,? )?positive[- ]definite|"
    r"(?<!cross[- ])(covariance|precision|correlation) matri\w+",
    "orthonormal": r"\borthonormal\b(?! (basis|vectors?))|(?<!are )\borthogonal(?=\s*([,.;]|$|and\s*◊))|"
    r"\borthogonal matri\w+",
    "diagonal": r"\bdiagonal matri\w+|(?:(?<=\bis )|(?<=\bare )|(?<=\bbe ))diagonal|(?<=◊ )diagonal(?=\s*([,.;]|$))",
    "random": r"\brandom (variables?|vectors?|matri\w+)|\b(is|are) random|function of the (sample|data)|"
    r"\b(drawn|sampled)(?= from)",
    "independent": r"(?<!linearly )(?<!conditionally )\bindependent(ly)?\b(?! (of|variable))|" + _RANDOM_SAMPLE,
    "uncorrelated": r"(?<!conditionally )\buncorrelated\b"
    r"(?! with (?!(an? )?(mean|zero|variance|common|equal|constant)))|"
    r"\bwhite[- ]noise",
    "apart from the sample": r"(?<!not )\bindependent|"
    r"\b(test|new|fresh|unseen) (point|observation|sample|example|input|data)",
    "identically distributed": r"identically distributed|same distribution|" + _RANDOM_SAMPLE,
    "arbitrary": r"\barbitrary\b|\bin general\b",
    "constant": r"\bconstants?\b|\bfixed\b|deterministic|non-random",
    "a vector": r"\bvectors?\b",
    "a matrix": r"\bmatri(x|ces)\b",
    "a scalar": r"\bscalars?\b|\bplain number|\breal numbers?",
    "negation": r"(\bnot|\bnon-?|\bskew|\banti|n't|\bnever|\bno longer)( necessarily| be| an?)*\W*$",
    "conjunction": r"\W*(and|or)?\W*",
    "alternative": r"\W*(and/)?or( \S+){0,3}\W*",
    "breaks a phrase": r"\b(of|with|and|if|then|where|for|in|on|to|is|are|be|so|that|as|by|let|from|when)\b|[,;:.]",
    # Laws.
    "mean": r"\b(means?|expectations?|expected values?)( vector)?\W*$",
    "variance": r"\b(variances?|covariance( matrix)?)\W*$",
    "deviation of": r"^\W*(be|is|denotes?) the standard deviation of\W*$",
    "is the variance": r"^\s*(is|denotes|being) (the|its) variance",
    "has mean zero": r"^\s*(has|have|is|are|be)\b((?!\b(not|and|but|if)\b)[\w .-]){0,50}"
    r"(\bmean (zero|0)\b|(?<!non-)\bzero[- ]mean|\bwhite[- ]noise\b(?!.*\bmean))",
    "scale convention": r"\b(shape[-– ](and )?scale|scale (convention|paramet(e?ri[sz]ation)))",
    "natural log": r"\bnatural log|\bnats\b|\blog\w* (are|is) natural|\bbase[- ]e\b",
    "scale": r"(?<!inverse )\bscale\b",
    "density": r"\b(density|pdf)( function)?\W*$",
    "has the law": r"^\s*((is|are|be) )?(an? )?(i\.i\.d\.?|iid|(random |iid |i\.i\.d\. )?sample|drawn|distributed|"
    r"follows?)( from| as)?( the| a)?\s*$",
    "distributed": r"distribut\w+|\bon\W*$|with parameters?|\w\($",
    "gaussian kernel": r"gaussian|\bRBF\b|radial basis",
    "sample variance": r"sample (co)?variance",
    "logarithm": r"(?<![a-z])log(s|odds|(arithm|lik|loss|prob|sum|soft)[a-z]*)?(?![a-z])",
    "base two": r"base[- ](two|2)\b",
    "base ten": r"base[- ](ten|10)\b|common log",
    "a law": r"\bdistribution\b",
    "each": r"\b(each|both|common|same)\b",
    "now": r"\b(now( on)?|here( on)?|henceforth|hereafter)\W*$",
    "anew": r"\b(now|next|instead|this time|generally)\b",
    "takes values": r"\b(values|supported|support|ranges?|ranging)( (in|on|over|from|is))?( the set)?\W*$",
    "a probability": r"(?<!log[- ])\b(probability|chance|proportion)\b(?! (densit|distrib|mass|measure|vector))",
    "a variance": r"\bvariance\b",
    "Newton": r"\bnewton",
    "bits": r"\bbits\b",
    "prime transposes": r"prime (means|denotes|is|for)( the)? transpos",
}

_SAMPLE = r"简单随机样本|(?<=总体)\s*◊?\s*的(一个|一组)?样本"
CHINESE = {
    "defines": r"令|记为|记作|记\W*$|定义[为成]?|设|取\W*$|称|其中|例如|比如|引入|代换|替换|换成",
    "introduces": r"(对于?|在|由于|因为|根据|将|把)\W*$",
    "supposes": r"若|如果|当|假设|假定|倘若|满足|使得|要求|约束|条件|对于|是否|只要|希望",
    "concludes": r"则|得|有|所以|因此|于是|故|即|那么|从而|可知|就是|成|为|是|这时",
    "derives": r"得|所以|因此|于是|故|从而|改写|化简|展开|代入|整理",
    "any function": r"(任意|任一|一般)\w{0,8}函数\s*$",
    "is any function": r"^\s*[是为](任意|任一|一般)\w{0,8}函数",
    "the function": r"(?<!方差)(函数|映射)\s*$",
    "is a function": r"^\s*[是为]((?!的)\w){0,8}(函数|映射)",
    "a discriminator": r"判别器",
    "a value function": r"[价态]值函数",
    "entropy": r"熵|互信息",
    "gives data": r"已知\s*$",
    "this case": r"这里|本[例题]",
    "some solution": r"特解|一个解|范数解",
    "case": r"若|如果|当",
    "in general": r"(任意|所有|一切)的?实数|任意的?\w{0,4}分布|一般(地|情[况形]|来说)|回到(一般|原来)",
    "opens a case": r"(若|如果|当)\s*$",
    "chooses": r"(令|取|设|假定|考虑|此时)\s*$",
    "a numbered case": r"^\W*(特例|情[形况])\s*\w?\W",
    "only concludes": r"^\W*(则|于是|所以|因此|故|代入|\w{1,6}为)?可?得?\W*$",
    "a setup": r"步|假设|设定|模型|记号|数据|已知",
    "a where clause": r"^\W*其中",
    "an aside": r"不同于",
    "here": r"^\W*此时\W*$",
    "any value": r"(任意|任一|所有|一般)\w{0,4}\s*◊",
    "a special case": r"特别地|特例|特殊情[况形]|例如|比如",
    "carries on": r"^\W*(\w{1,2}\W+)?(则|于是|因此|所以|从而|此时|这时)|仍|上问|上一问|[在由]\s*[(（]\w[)）]",
    "a regime": r"下|成立|为真",
    "under the null": r"(null|[原零]假设)\s*(下|成立|为真)",
    "under the alternative": r"(alternative|备[择选]假设)\s*(下|成立|为真)|(null|[原零]假设)\s*不成立",
    "under a model": r"在\s*(?:模型|假设)?\s*((?-i:[A-Z])_\w)\s*下|模型\s*(\w)\s*下",
    "under equal variances": r"同方差\w{0,3}下",
    "under unequal variances": r"异方差\w{0,3}下",
    "marginally": r"无条件|边[缘际](均值|期望|方差)|积分?掉",
    "given something": r"给定|条件下",
    "a prior": r"先验",
    "a posterior": r"后验",
    "a posterior moment": r"后验(均值|期望|方差)(?!.*先验)",
    "with some probability": r"以概率|的概率",
    "another subject": r"^\W*对于?(?!任|所有|每|上|第|一般|给定|固定)(\w{1,8})(?:分布|模型|函数)",
    "a starting point": r"(从|初始\w{0,3}|初值\w?|起点\w?)\s*$",
    "precision": r"精度(矩阵)?[为是]?\W*$",
    "is the precision": r"^\s*(为|是|表示)精度",
    "total derivative": r"全导数",
    "continues": r"此时|这时|则|于是|那么|因此|所以|从而|故|即",
    "any variable": r"(任意|任一|一般)的?随机变量\s*$",
    "is any variable": r"^\s*[是为](任意|任一)的?随机变量",
    "lets": r"(?<!假)[设令]\s*(随机变量|矩阵)?\s*$",
    "is declared": r"^\s*([为是]|服从|表示)(?!上述|前述|如上)",
    "is any one": r"^\s*[为是](任意|任一|一个|某)",
    "signed": r"相关系数(?!矩阵)|(处理|因果)效应",
    "only solution": r"唯一的?[解根]",
    "any matrix": r"(任意|任一|一般)的?实?(矩阵|方阵)",
    "dependent": r"(?<![不性])相关(?![的系])|相关系数[为是](?!\s*[零0](?!\.\d))",
    "real values": r"实数|实值",
    "any sign": r"可[以能]?[为是取]负|可正可负|互协方差",
    "oblong": r"长方|不是方阵|设计矩阵",
    "is small": r"^\s*(很|较|足够|充分)小",
    "is near": r"^\s*接近于?\s*$",
    "negative": r"负数",
    "for negative values": r"为负数?时|对于?负",
    "dependence": r"(彼此|相互)相关|不再?(相互)?独立(?!于)|不放回|相关系数[为是](?!\s*[零0](?!\.\d))",
    "asymmetry": r"没有对称性",
    "off centre": r"(未经?|没有|不做)中心化|均值不再?[为是][零0]",
    "goes back": r"回到|改用",
    "biased": r"对于?有偏估计量?",
    "alters": r"换成|改[为成]|加倍|减半|加入|取平均|有的(教材|书|文献)",
    "drops an assumption": r"(去掉|放宽|取消|不再)\w{0,6}(假设|假定|条件)",
    "complex": r"复数|复向量|复矩阵",
    "another norm": r"(谱|算子|核|对偶|任意|任一)范数",
    "Euclidean": r"欧[氏式几]",
    "Frobenius": r"弗罗贝尼乌斯",
    "eigendecomposition": r"(?<!广义)(特征值?|谱)分解为?\W*$",
    "truncated": r"截[断尾]|删失|只(观测|保留|记录)",
    "full decomposition": r"完[全整]的?\s*(SVD|奇异值分解)",
    "option": r"(^|\s)(?-i:[A-D])[、．]\s*$|判断(题|对错|正误)",
    "a real": r"实数",
    "not symmetric": r"(不一定|未必|不|非)是?对称",
    "square": r"(?<!不是)方阵|可逆|非奇异",
    "whether": r"无论|不论|不管|是否",
    "pairwise": r"两两(相互)?$",
    "independent of": r"^\s*独立于\s*$",
    "all of them": r"(两个?样本|它们|二者|两者)(之间)?(相互|彼此)?$",
    "unit vector": r"单位向量",
    "conditioned on": r"给定\s*$",
    "is a condition": r"^\s*的?条件下",
    "ends a clause": r"^\s*[，。；]",
    "conditionally": r"条件$",
    "depends on": r"^\s*(依赖于?|取决于)\s*$",
    "function of": r"(关于|不含|不依赖于?)\s*$",
    "its function": r"^\s*的函数",
    "is the variable": r"^\s*(的函数|无关)",
    "likelihood": r"似然",
    "denominator layout": r"分母布局",
    "numerator layout": r"分子布局",
    "is one": r"◊\s*也?[是为](一个)?$",
    "for every": r"对于?((任意|所有|一切)的?(实数)?|实数)\s*$",
    "names a rule": r"贝叶斯|乘法公式|链式法则|全概率",
    "otherwise": r"否则|反之|不然",
    "if": r"若|如果|当|假设|假定|倘若|(?<![此这同])时[，,]",
    "excuses": r"忽略|省略|舍去|略去|取整|整除|浮点|[上下]溢|幂等|不妨|可以?取|改用|吸收|方便|单个样本|？",
    "holds fixed": r"固定|[视看当][为作成做]常[数量]|局部[导梯]|不回传|停止梯度|半梯度|冻结",
    "summation convention": r"求和约定|重复的?[指下]标",
    "in degrees": r"角度",
    "entry by entry": r"[逐按]元素|掩码|卷积|互相关",
    "unit": r"^\s*([万亿千百秒天年度]|分钟|小时|[厘毫]?米)",
    "shapes": r"形状|维度",
    "deviation": r"标准差",
    "mistake": r"常见错误|常见的错误|误以为|误写|错误地|错误的|易错|不能写成|不能认为|错写",
    "retracted": r"是错|不成立|不对|不正确|矛盾",
    "solves": r"解出|解得|求解|等于零|等于0|为零|为0|驻点|移项|最高点|最低点|极值|最大值|最小值|最优|众数",
    "exercise": r"^\W*((例题?|习题|练习|问题)\s*(\d+(\.\d+)?|[一二三四五六七八九十]+)|第\s*\w{1,3}\s*题)",
    "refers back": r"(?<!连)续|接上|上[例题]|同上|前[例题]|[在由对](例|习题|练习|问题)",
    "throughout": r"全文|本文|以下均|始终",
    "theorem": r"^\W*(定理|引理|命题|推论)",
    "proof": r"^\W*(证明|证：|解：)",
    "single sample": r"随机梯度|单个|一个样本|每个|某个|单条|个样本",
    "tends to": r"趋于|趋向于?|趋近于?|收敛[到于]",
    "trailing supposition": r"^\s*(时|的时候|的话)",
    "infinity": r"正?无穷大?",
    "zero": r"零",
    "minimise": r"最小|极小|损失|代价|成本|误差|风险|越小|负对数",
    "maximise": r"最大化|极大化|最大值|(?<!负对数)似然|越大越好|奖励|收益",
    "objective": r"目标函数|损失函数|代价函数|最小化|拟合",
    "maximum": r"最大值|极大值|最高点",
    "minimum": r"最小值|极小值|最低点",
    "large": r"(很|足够|充分)大时",
    "descent": r"下降",
    "ascent": r"上升",
    "adversary": r"对抗|博弈|鞍点|攻击|扰动|判别器|对偶|乘子",
    "positive": r"正数|正实数|为正(?![定交])|学习率|步长|标准差",
    "nonnegative": r"非负(?!整数)",
    "a positive integer": r"正整数",
    "0 or 1": r"0\s*或\s*1|1\s*或\s*0|0-1\s*变量|零或一|示性变量",
    "plus or minus one": r"[+]?1\s*或\s*-1|-1\s*或\s*[+]?1|正负一",
    "a probability vector": r"和为\s*[1一]|和等于\s*[1一]|独热|混合系数",
    "shares": r"概率|独热|混合系数|分布|比例|凸组合|非负|注意力",
    "centred": r"中心化|去均值",
    "symmetric": r"对称|半正定",
    "symmetric positive definite": r"(?<!半)正定|(?<!互)协方差矩阵",
    "orthonormal": r"正交矩阵|标准正交",
    "diagonal": r"对角矩?阵",
    "random": r"随机变量|随机向量|样本的函数",
    "independent": r"独立(?!于)|" + _SAMPLE,
    "uncorrelated": r"(?<!线性)不相关|白噪声",
    "apart from the sample": r"(?<!不)独立|测试(点|样本)|新的?(观测|样本)",
    "identically distributed": r"同分布|同一分布|" + _SAMPLE,
    "arbitrary": r"任意矩阵|任意方阵",
    "constant": r"常数|常量",
    "a vector": r"向量",
    "a matrix": r"矩阵|方阵",
    "a scalar": r"标量",
    "negation": r"(不|非|未必|反|斜)(一定)?是?(相互)?$",
    "conjunction": r"\W*[和与及]\W*",
    "alternative": r"\W*或\w{0,4}\W*",
    "breaks a phrase": r"[，；：。的且则是为]",
    "mean": r"(均值|期望)[为是]?\W*$",
    "variance": r"方差[为是]?\W*$",
    "is the variance": r"^\s*(为|是|表示)方差",
    "has mean zero": r"^\s*(的?(均值|期望)[为是]\s*[零0](?![.\d])|[为是](零均值|白噪声))",
    "scale convention": r"尺度参数化|形状[-–—]?尺度",
    "natural log": r"自然对数|奈特",
    "scale": r"尺度",
    "density": r"密度(函数)?[为是]?\W*$",
    "has the law": r"^\s*[是为]?(来自|取自|服从)于?(正态)?(总体|分布)?\s*$",
    "distributed": r"服从|分布",
    "gaussian kernel": r"高斯核|径向基",
    "sample variance": r"样本协?方差",
    "logarithm": r"对数(?!据)",
    "base two": r"以\s*2\s*为底",
    "base ten": r"以\s*10\s*为底|常用对数",
    "a law": r"分布",
    "each": r"[均都][为是]|相同",
    "now": r"(现在|这里|此处|以下|仍记[为作]|改记[为作])\W*$",
    "anew": r"现[在设]|接下来|改[设为]|一般地",
    "takes values": r"取值(范围)?[为于是]?\W*$",
    "a probability": r"(?<!对数)概率(?!密度|分布)",
    "a variance": r"(?<!协)方差",
    "Newton": r"牛顿",
    "excludes a point": r"除非",
    "excludes zero": r"非零|不全?为零",
    "bits": r"比特",
    "prime transposes": r"撇号?表示转置",
}

LANGUAGES = (ENGLISH, CHINESE)


_PATTERNS = {
    name: "|".join(f"(?:{table[name]})" for table in LANGUAGES if name in table) for each in LANGUAGES for name in each
}
_INDEX = KeywordIndex(_PATTERNS)
_BITS = _INDEX.bits


@cache
def cue(name: str) -> re.Pattern[str]:
    return re.compile(_PATTERNS[name], re.IGNORECASE)


@lru_cache(maxsize=4096)
def _possible(text: str) -> int:
    """No other cue is in the text. Each text is asked about dozens of cues, and holds hardly any."""
    return _INDEX.candidates(text.replace("◊", " ").split()) if text.strip() else 0


def possible_cues(text: str, names: Iterable[str]) -> list[str]:
    """Those of the cues that the text may hold."""
    possible = _possible(text)
    return [name for name in names if possible & _BITS.get(name, 0)]


def says(name: str, text: str) -> bool:
    return _possible(text) & _BITS.get(name, 0) != 0 and cue(name).search(text) is not None


def mentions(name: str, text: str) -> Iterable[re.Match[str]]:
    return cue(name).finditer(text) if _possible(text) & _BITS.get(name, 0) else ()


def last_of(text: str, *names: str) -> str:
    """Which of these cues comes last in the text; the earlier name wins a tie. Empty for none."""
    last, end = "", 0
    for name in names:
        for match in mentions(name, text):
            if match.end() > end:
                last, end = name, match.end()
    return last
